#pragma once

// Holds what history says against the code at each tag and branch. Where the code clearly says otherwise, the commit
// at which it turned becomes an event, so every verdict still rests on a commit that can be named.

#include "releases/trail.h"

namespace tracevic::releases {

/// Finds copies of an inducing commit that left no other trace, and branches that silently lost it.
void confirm_flaw(const history::Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix);

/// The same for a part of the fix, among the commits that are `flawed`.
void confirm_fix(history::History& history, const history::Ancestry& ancestry, Trail& part, const BitSet& flawed);

/// A branch that takes one part of the fix does not need another whose code it lacks, unless it takes that too.
void excuse_needless_parts(const history::Ancestry& ancestry, std::span<Trail> fix);

}  // namespace tracevic::releases
