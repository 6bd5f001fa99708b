#include "train/torch_model.h"

#include <numeric>

#include "model/predict.h"

namespace tracevic::train {
namespace {

constexpr size_t kBatch = 32;

/// Calls `visit` with each batch's first index and its inputs, on all the device's threads.
void for_each_batch(const Device& device, const Cases& cases, const auto& visit) {
  device.for_each(static_cast<int>((cases.size() + kBatch - 1) / kBatch), [&](int number) {
    const size_t first = number * kBatch;
    visit(first, inputs_of(std::span(cases).subspan(first, std::min(kBatch, cases.size() - first))));
  });
}

}  // namespace

TorchModel::TorchModel(model::ModelFile start, uint64_t seed, Device device)
    : start_(std::move(start)), scaling_(start_), ops_(start_.weights, seed, device) {
  model::visit_weights(ops_, config(), scaling_);
}

model::ModelFile TorchModel::file() const {
  model::ModelFile file = start_;
  file.weights = scaling_.weights();
  for (const auto& [name, tensor] : ops_.parameters()) file.weights[name] = TorchOps::output(tensor);
  return file;
}

std::vector<model::RankedLines> TorchModel::rank_lines(const Cases& cases) {
  std::vector<model::RankedLines> ranked(cases.size());
  for_each_batch(ops_.device(), cases, [&](size_t first, model::Inputs inputs) {
    std::ranges::move(model::predict_lines(ops_, config(), scaling_, inputs), &ranked[first]);
  });
  return ranked;
}

std::vector<Prediction> TorchModel::predict(const Cases& cases, const std::vector<model::RankedLines>& ranked) {
  std::vector<Prediction> predictions(cases.size());
  for_each_batch(ops_.device(), cases, [&](size_t first, model::Inputs inputs) {
    std::vector<const model::RankedLines*> lines(inputs.size());
    std::iota(lines.begin(), lines.end(), &ranked[first]);
    size_t index = first;
    for (std::vector<float>& logits : model::predict_commits(ops_, config(), scaling_, inputs, lines)) {
      predictions[index] = {cases[index], ranked[index].candidates, std::move(logits)};
      ++index;
    }
  });
  return predictions;
}

void add_prediction(Tally& tally, const Prediction& prediction, const model::Calibration& calibration,
                    const evidence::FeatureNames& names) {
  const Case& item = *prediction.item;
  const model::Matrix values = calibration.feature_values(names, item.input, prediction.candidates);
  tally.add(calibration.probabilities(prediction.logits, values), item.right_choices(prediction.candidates),
            item.inducing_commits);
}

}  // namespace tracevic::train
