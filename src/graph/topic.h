#pragma once

// The fix's message tells the heart of a fix from what only comes with it.

#include <vector>

#include "graph/traced_line.h"

namespace tracevic {

/// Gives the lines the roles kTopical and kDecisive, by the words of the message that few of the others have.
void mark_topical(const Wording& wording, std::vector<TracedLine>& lines);

}  // namespace tracevic
