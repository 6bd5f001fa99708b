#include "train/torch_model.h"

#include "model/predict.h"

namespace tracevic {
namespace {

constexpr size_t kBatch = 32;

}  // namespace

TorchModel::TorchModel(ModelFile start, uint64_t seed, Device device)
    : start_(std::move(start)), scaling_(start_), ops_(start_.weights, seed, device) {
  visit_weights(ops_, config(), scaling_);
}

ModelFile TorchModel::file() const {
  ModelFile file = start_;
  file.weights = scaling_.weights();
  for (const auto& [name, tensor] : ops_.parameters()) file.weights[name] = TorchOps::output(tensor);
  return file;
}

std::vector<RankedLines> TorchModel::rank_lines(const Cases& cases) {
  std::vector<RankedLines> ranked;
  for (size_t first = 0; first < cases.size(); first += kBatch) {
    const auto batch = std::span(cases).subspan(first, std::min(kBatch, cases.size() - first));
    std::ranges::move(predict_lines(ops_, config(), scaling_, inputs_of(batch)), std::back_inserter(ranked));
  }
  return ranked;
}

std::vector<Prediction> TorchModel::predict(const Cases& cases, const std::vector<RankedLines>& ranked) {
  std::vector<Prediction> predictions;
  for (size_t first = 0; first < cases.size(); first += kBatch) {
    const auto batch = std::span(cases).subspan(first, std::min(kBatch, cases.size() - first));
    std::vector<const RankedLines*> lines;
    for (size_t i = 0; i < batch.size(); ++i) lines.push_back(&ranked[first + i]);
    auto logits = predict_commits(ops_, config(), scaling_, inputs_of(batch), lines);
    for (size_t i = 0; i < batch.size(); ++i)
      predictions.push_back({batch[i], lines[i]->candidates, std::move(logits[i])});
  }
  return predictions;
}

void add_prediction(Tally& tally, const Prediction& prediction, const Calibration& calibration,
                    const FeatureNames& names) {
  const Case& item = *prediction.item;
  const Matrix values = calibration.feature_values(names, item.input, prediction.candidates);
  tally.add(calibration.probabilities(prediction.logits, values), item.right_choices(prediction.candidates),
            item.inducing_commits);
}

}  // namespace tracevic
