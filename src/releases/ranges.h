#pragma once

// Sets of tags and of commits, put as ranges.

#include "history/ancestry.h"
#include "releases/releases.h"

namespace tracevic::releases {

/// Cuts the tags, in version order, wherever one does not follow the last: it is named otherwise, or it is older and
/// does not descend from it, as where a stable branch lives on beside the next version.
std::vector<ReleaseLine> find_release_lines(const history::Ancestry& ancestry, const BitSet& affected);

/// Spans that hold exactly the `affected` commits, oldest first.
std::vector<Span> find_spans(const history::Ancestry& ancestry, const BitSet& affected);

}  // namespace tracevic::releases
