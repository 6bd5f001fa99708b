#pragma once

// Sets of tags and of commits, put as ranges.

#include "history/ancestry.h"
#include "releases/releases.h"
#include "releases/tags.h"

namespace tracevic::releases {

/// Spans that hold exactly the `affected` commits, oldest first.
std::vector<Span> find_spans(const history::Ancestry& ancestry, const BitSet& affected);

/// Fills in `record_spans` and `first_parent_spans` from `spans` and `unknown_spans`.
void add_record_spans(const history::Ancestry& ancestry, Releases& releases);

/// Given the verdicts and the spans, fills in the versions, the modules and the lines, and for a record its spans.
/// `ancestry` must have `refs.all`. Throws Misuse if `choice.fixed_in` is no version, or one that lacks the fix.
void add_ranges(const history::Ancestry& ancestry, const Refs& refs, const RefChoice& choice, Releases& releases);

}  // namespace tracevic::releases
