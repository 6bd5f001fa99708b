#pragma once

#include "api/state.h"
#include "flaw/check.h"
#include "tracevic/check.h"

namespace tracevic::api {

/// Completes what `flaw::check_tree` found of an open fix's flaw.
TreeCheck to_check(Investigation::State& open, const flaw::Flaw& flaw, flaw::TreeReport report);

}  // namespace tracevic::api
