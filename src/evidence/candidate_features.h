#pragma once

#include "evidence/evidence.h"
#include "evidence/feature.h"

namespace tracevic::evidence {

/// A shortlisted candidate.
struct CandidateView {
  const Evidence& evidence;
  const Candidate& candidate;
};

const FeatureList<CandidateView>& candidate_features();

}  // namespace tracevic::evidence
