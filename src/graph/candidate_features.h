#pragma once

#include "graph/evidence.h"
#include "graph/feature.h"

namespace tracevic {

/// A shortlisted candidate.
struct CandidateView {
  const Evidence& evidence;
  const Candidate& candidate;
};

const FeatureList<CandidateView>& candidate_features();

}  // namespace tracevic
