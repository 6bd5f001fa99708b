#pragma once

// Ancestry says more than a merge does: it may keep its own files, and so leave a change out.

#include "releases/trail.h"

namespace tracevic::releases {

/// A merge that leaves the files as they were brings in no change and no revert, whatever it makes an ancestor.
void stop_at_empty_merges(const history::Ancestry& ancestry, Trail& trail);

/// The commit did make its change, so whatever seems to have made it on the way there did not, or was not merged in.
void disown_earlier(const history::Ancestry& ancestry, Trail& trail);

/// Where a part of the fix is a merge of several edits, as a pull request is, a copy of just one of them is not the
/// fix. What counts is then the code at the flaw.
void require_whole_merge(const history::Ancestry& ancestry, const history::PathAtlas& atlas, Trail& part,
                         std::span<const Trail> flaws);

/// The commits that lead to the fix, to a copy of it or to a merge that applies it. Their branch was going to need it,
/// so it had not lost the flaw.
BitSet before_fix(const history::Ancestry& ancestry, std::span<const Trail> fix);

}  // namespace tracevic::releases
