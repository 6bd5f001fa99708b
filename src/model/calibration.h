#pragma once

#include <span>
#include <string>
#include <vector>

#include "evidence/sample.h"
#include "model/config.h"
#include "model/input.h"

namespace tracevic::model {

/// Turns the network's logits into probabilities for one kind of fix. Every logit is divided by the temperature; then
/// a candidate gains a weighted sum of a few of its features, and "none" gains its bias.
struct Calibration {
  float temperature = 1;
  float none_bias = 0;
  std::vector<std::string> features;
  std::vector<float> shifts;  // One for each of `features`.

  Fields fields();

  /// Throws Misuse unless each feature has a shift and is one of the model's candidate features.
  void check(const evidence::FeatureNames& names) const;

  /// The values of `features`, a row for each choice. That of "none" is zeros.
  Matrix feature_values(const evidence::FeatureNames& names, const Input& input, const Index& candidates) const;

  /// One logit, row of `values` and result for each choice: the candidates, then "none".
  std::vector<float> probabilities(std::span<const float> logits, const Matrix& values) const;
};

/// The logarithms of the softmax.
std::vector<double> log_softmax(std::vector<double> logits);

}  // namespace tracevic::model
