#pragma once

#include "evidence/candidate.h"

namespace tracevic::evidence {

/// Credits each candidate with what its changes to the opened files did to the fix's terms and to the fix's own lines,
/// as `git log -S` would for each of them.
void add_pickaxe_evidence(const FixedCode& fix, const Terms& terms, std::vector<Candidate>& candidates);

}  // namespace tracevic::evidence
