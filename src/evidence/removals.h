#pragma once

#include <vector>

#include "evidence/candidate.h"

namespace tracevic::evidence {

/// Credits each commit with what it took out at and beside the traced lines, and with how far the fix undoes that.
void add_removal_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates);

}  // namespace tracevic::evidence
