#pragma once

// Holds what history says against the code at each tag and branch. Where the code clearly says otherwise, the commit
// at which it turned becomes an event, so every verdict still rests on a commit that can be named.

#include <span>

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic {

/// One change: where it is, and the means to see it in code.
struct Trail {
  Probe* probe;
  Presence presence;
  std::vector<CommitNumber> checked;       // The refs' commits whose code was read.
  bool is_sampled = false;                 // Those are only some of the ones that matter.
  std::vector<CommitNumber> replacements;  // They took its code out, and are trusted to have put another form in.
};

/// Finds copies of an inducing commit that left no other trace, and branches that silently lost it.
void confirm_flaw(const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix);

/// The same for a part of the fix, among the commits that are `flawed`.
void confirm_fix(History& history, const Ancestry& ancestry, Trail& part, const BitSet& flawed);

/// Ends the flaw where a branch that lacks the fix removes the flawed code, or rewrites it after silently losing the
/// fix. Where it only moves to another file, the probe learns that file, and the result is true: all should then be
/// judged again.
bool confirm_flawed_code(History& history, const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix);

}  // namespace tracevic
