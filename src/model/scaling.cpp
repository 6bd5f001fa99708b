#include "model/scaling.h"

#include "model/model_file.h"

namespace tracevic::model {
namespace {

// Keeps a feature that is nearly constant from being magnified more than four times.
constexpr double kLeastVariance = 1.0 / 16;

std::string weight_name(Part part) {
  return std::string("scaling.") + kPartNames[part];
}

int column_count(const evidence::FeatureNames& names, Part part) {
  return static_cast<int>((names.*kPartFeatures[part]).size());
}

}  // namespace

Scaling::Scaling(const ModelFile& model) {
  for (const Part part : kParts) {
    parts_[part] = find_weight(model.weights, weight_name(part), 2, column_count(model.names, part));
  }
}

Scaling::Scaling(Inputs training_set, const evidence::FeatureNames& names) {
  for (const Part part : kParts) {
    Matrix scaling(2, column_count(names, part));
    std::vector<double> sums(scaling.columns());
    std::vector<double> squares(scaling.columns());
    double rows = 0;
    for (const Input* input : training_set) {
      const FeatureTable& table = input->features[part];
      rows += table.rows;
      for (int row = 0; row < table.rows; ++row) {
        for (int column = 0; column < table.columns; ++column) {
          const double value = table.row(row)[column] * evidence::kFeatureStep;
          sums[column] += value;
          squares[column] += value * value;
        }
      }
    }
    rows = std::max(rows, 1.0);
    for (int column = 0; column < scaling.columns(); ++column) {
      const double mean = sums[column] / rows;
      scaling.row(0)[column] = mean;
      scaling.row(1)[column] = 1 / std::sqrt(squares[column] / rows - mean * mean + kLeastVariance);
    }
    parts_[part] = scaling;
  }
}

Weights Scaling::weights() const {
  Weights weights;
  for (const Part part : kParts) weights[weight_name(part)] = parts_[part];
  return weights;
}

float* Scaling::write(const Input& input, Part part, int row, float* out) const {
  const int8_t* steps = input.features[part].row(row);
  const float* means = parts_[part].row(0);
  const float* scales = parts_[part].row(1);
  const int count = columns(part);
  for (int column = 0; column < count; ++column) {
    out[column] = (steps[column] * evidence::kFeatureStep - means[column]) * scales[column];
  }
  return out + count;
}

}  // namespace tracevic::model
