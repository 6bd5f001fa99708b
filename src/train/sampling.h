#pragma once

#include "model/random.h"
#include "train/cases.h"
#include "train/settings.h"

namespace tracevic::train {

/// One epoch's cases, as indices in random order. Their number is the same in every epoch.
model::Index draw_epoch(const Cases& cases, const Settings::Sampling& sampling, model::Random& random);

/// Grows from 1 for a new flaw to `old_weight` for one of `old_days` or more.
float case_weight(const Case& item, const Settings::Sampling& sampling);

/// Leaves each token out with probability `rate`.
model::Texts drop_tokens(const model::Texts& texts, float rate, model::Random& random);

}  // namespace tracevic::train
