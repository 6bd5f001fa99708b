#pragma once

// A loss looks at a few dozen logits of one case, so it is plain arithmetic with its derivative written out.

#include <span>
#include <vector>

#include "train/settings.h"

namespace tracevic::train {

struct Loss {
  double value = 0;
  std::vector<double> gradient;  // By each logit.
};

/// RankNet over the pairs of a right and a wrong line. A logistic term for each line fixes the level of the logits,
/// which pairs leave free, so that a line's score reads as a probability.
Loss line_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings);

/// Focal cross-entropy on the summed probability of the right choices, of which there is at least one, plus a margin
/// between the best of them and each wrong one.
Loss commit_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings);

}  // namespace tracevic::train
