#pragma once

#include "graph/evidence.h"
#include "graph/feature.h"

namespace tracevic {

/// What holds for the fix as a whole.
const FeatureList<Evidence>& fix_features();

}  // namespace tracevic
