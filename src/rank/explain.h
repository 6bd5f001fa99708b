#pragma once

#include "evidence/evidence.h"
#include "rank/ranking.h"

namespace tracevic::rank {

/// The few strongest things that speak for a candidate, strongest first. Never empty.
std::vector<Reason> reasons_for(const evidence::Evidence& evidence, const evidence::Candidate& candidate);

/// A traced line and its chain as plain values, with no score yet.
RootCauseLine describe_line(git::Repository& repository, const evidence::TracedLine& line);

}  // namespace tracevic::rank
