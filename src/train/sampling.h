#pragma once

#include "model/random.h"
#include "train/cases.h"
#include "train/settings.h"

namespace tracevic {

/// One epoch's cases, as indices in random order. Their number is the same in every epoch.
Index draw_epoch(const Cases& cases, const Settings::Sampling& sampling, Random& random);

/// Grows from 1 for a new flaw to `old_weight` for one of `old_days` or more.
float case_weight(const Case& item, const Settings::Sampling& sampling);

/// Leaves each token out with probability `rate`.
Texts drop_tokens(const Texts& texts, float rate, Random& random);

}  // namespace tracevic
