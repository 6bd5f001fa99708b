#pragma once

#include "graph/evidence.h"
#include "rank/ranking.h"

namespace tracevic {

/// The few strongest things that speak for a candidate, strongest first. Never empty.
std::vector<Reason> reasons_for(const Evidence& evidence, const Candidate& candidate);

/// A traced line and its chain as plain values, with no score yet.
RootCauseLine describe_line(Repository& repository, const TracedLine& line);

}  // namespace tracevic
