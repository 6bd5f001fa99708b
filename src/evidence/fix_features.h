#pragma once

#include "evidence/evidence.h"
#include "evidence/feature.h"

namespace tracevic::evidence {

/// What holds for the fix as a whole.
const FeatureList<Evidence>& fix_features();

}  // namespace tracevic::evidence
