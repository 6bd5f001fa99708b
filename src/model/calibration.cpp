#include "model/calibration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"

namespace tracevic::model {

Fields Calibration::fields() {
  return {{"temperature", &temperature, 1e-4}, {"none_bias", &none_bias}, {"features", &features}, {"shifts", &shifts}};
}

void Calibration::check(const evidence::FeatureNames& names) const {
  if (features.size() != shifts.size()) throw Misuse("a calibration needs one shift for each feature");
  for (const std::string& feature : features) {
    if (std::ranges::count(names.candidate, feature) == 0) {
      throw Misuse(fmt::format("the model has no candidate feature '{}' to calibrate on", feature));
    }
  }
}

Matrix Calibration::feature_values(const evidence::FeatureNames& names, const Input& input,
                                   const Index& candidates) const {
  Matrix values = Matrix::filled(static_cast<int>(candidates.size()) + 1, static_cast<int>(features.size()), 0);
  for (int i = 0; i < features.size(); ++i) {
    const auto column = std::ranges::find(names.candidate, features[i]) - names.candidate.begin();
    for (int row = 0; row < candidates.size(); ++row) {
      values.row(row)[i] = input.features[kCandidatePart].row(candidates[row])[column] * evidence::kFeatureStep;
    }
  }
  return values;
}

std::vector<float> Calibration::probabilities(std::span<const float> logits, const Matrix& values) const {
  std::vector<double> shifted;
  shifted.reserve(logits.size());
  for (int row = 0; row < logits.size(); ++row) {
    shifted.push_back(std::inner_product(shifts.begin(), shifts.end(), values.row(row), logits[row] / temperature));
  }
  shifted.back() += none_bias;
  std::vector<float> result;
  for (const double logarithm : log_softmax(shifted)) result.push_back(static_cast<float>(std::exp(logarithm)));
  return result;
}

std::vector<double> log_softmax(std::vector<double> logits) {
  const double most = std::ranges::max(logits);
  double sum = 0;
  for (const double logit : logits) sum += std::exp(logit - most);
  const double total = most + std::log(sum);
  for (double& logit : logits) logit -= total;
  return logits;
}

}  // namespace tracevic::model
