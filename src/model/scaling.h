#pragma once

#include <span>

#include "model/input.h"

namespace tracevic::model {

using Inputs = std::span<const Input* const>;

/// Centres and scales each feature as it was measured on the training set.
class Scaling {
 public:
  explicit Scaling(const ModelFile& model);
  Scaling(Inputs training_set, const evidence::FeatureNames& names);

  /// As a model stores it.
  Weights weights() const;

  int columns(Part part) const { return parts_[part].columns(); }

  /// Writes one row of an input's features at `out`, and returns its end.
  float* write(const Input& input, Part part, int row, float* out) const;

 private:
  PerPart<Matrix> parts_;  // A row of means and a row of scales.
};

}  // namespace tracevic::model
