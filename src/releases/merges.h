#pragma once

// Ancestry says more than a merge does: it may keep its own files, and so leave a change out.

#include "releases/trail.h"

namespace tracevic {

/// A merge that leaves the files as they were brings no change in, whatever it makes an ancestor.
void stop_at_empty_merges(const Ancestry& ancestry, Trail& trail);

/// The commit did make its change, so whatever seems to have made it on the way there did not, or was not merged in.
void disown_earlier(const Ancestry& ancestry, Trail& trail);

/// The commits that lead to the fix, to a copy of it or to a merge that applies it. Their branch was going to need it,
/// so it had not lost the flaw.
BitSet before_fix(const Ancestry& ancestry, std::span<const Trail> fix);

}  // namespace tracevic
