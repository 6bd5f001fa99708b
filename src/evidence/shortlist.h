#pragma once

// Picks the candidates that the network compares. A file's history may have thousands, so the choice is a weighted sum
// of features that need neither a commit's message nor its list of files. `tracevic-train shortlist` learns the
// weights, and models/shortlist.tsv holds them.

#include "evidence/features.h"

namespace tracevic::evidence {

/// The higher, the likelier the candidate is the inducing commit.
double shortlist_score(const CandidateView& view);

/// What the weights are learned from: the features of each of the shortlist, and nothing else.
Sample shortlist_sample(const Evidence& evidence);
const FeatureNames& shortlist_feature_names();

}  // namespace tracevic::evidence
