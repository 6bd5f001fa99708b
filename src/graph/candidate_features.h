#pragma once

#include "graph/evidence.h"
#include "graph/feature.h"

namespace tracevic {

/// A shortlisted candidate.
struct CandidateView {
  const Evidence& evidence;
  const Candidate& candidate;
};

const FeatureTable<CandidateView>& candidate_features();
const FeatureTable<Evidence>& fix_features();

}  // namespace tracevic
