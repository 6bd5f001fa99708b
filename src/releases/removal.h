#pragma once

#include "releases/trail.h"

namespace tracevic::releases {

/// Looks in other files for the code at a part of the fix, wherever it stops being what it was. If the result is true,
/// the probe has learnt a file, and all should be judged again.
bool follow_moves(history::History& history, const history::Ancestry& ancestry, const Trail& part);

/// Ends the flaw where a branch that lacks the fix removes the flawed code, or rewrites it after silently losing the
/// fix. Where it only moves to another file, the probe learns that file, and the result is true: all should then be
/// judged again.
bool confirm_flawed_code(history::History& history, const history::Ancestry& ancestry, Trail& flaw,
                         std::span<const Trail> fix);

}  // namespace tracevic::releases
