#pragma once

#include "rank/blame.h"

namespace tracevic {

/// V-SZZ's step, repeated: while the blamed commit removed a line much like the blamed one, that line is blamed
/// instead.
void go_to_earliest_versions(History& history, std::vector<Blamed>& lines);

}  // namespace tracevic
