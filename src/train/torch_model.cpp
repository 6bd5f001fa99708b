#include "train/torch_model.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/network.h"

namespace tracevic::train {
namespace {

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

constexpr size_t kBatch = 32;

/// Calls `visit` with each batch's first index and its inputs, on all the device's threads.
void for_each_batch(const Device& device, const Cases& cases, const auto& visit) {
  device.for_each(static_cast<int>((cases.size() + kBatch - 1) / kBatch), [&](int number) {
    const size_t first = number * kBatch;
    visit(first, inputs_of(std::span(cases).subspan(first, std::min(kBatch, cases.size() - first))));
  });
}

}  // namespace

void Tally::add(std::span<const float> probabilities, const std::vector<bool>& right, int inducing_commits) {
  ++cases_;
  inducing_commits_ += inducing_commits;
  std::vector<int> order(probabilities.size() - 1);
  if (order.empty()) return;
  ++answered_;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int choice) { return probabilities[choice]; });
  int hits = 0;
  for (size_t place = 0; place < depths_.size(); ++place) {
    hits += place < order.size() && right[order[place]];
    depths_[place].hit_cases += hits > 0;
    depths_[place].hits += hits;
    depths_[place].named += static_cast<int>(std::min(place + 1, order.size()));
  }
  const double first = probabilities[order.front()];
  const size_t bins = overconfidence_.size();
  overconfidence_[std::min(static_cast<size_t>(first * bins), bins - 1)] += first - (right[order.front()] ? 1 : 0);
}

double Tally::hit_rate(int depth) const {
  return ratio(depths_.at(depth - 1).hit_cases, cases_);
}

double Tally::calibration_error() const {
  double sum = 0;
  for (const double gap : overconfidence_) sum += std::abs(gap);
  return ratio(sum, answered_);
}

std::string Tally::json() const {
  std::string text = fmt::format(R"({{"cases": {}, "hit@1": {:.4f}, "hit@3": {:.4f}, "calibration_error": {:.4f})",
                                 cases_, hit_rate(1), hit_rate(3), calibration_error());
  for (size_t place = 0; place < depths_.size(); ++place) {
    const double precision = ratio(depths_[place].hits, depths_[place].named);
    const double recall = ratio(depths_[place].hits, inducing_commits_);
    const auto f = [&](double beta) {
      return ratio((1 + beta * beta) * precision * recall, beta * beta * precision + recall);
    };
    text += fmt::format(R"(, "top{}": {{"precision": {:.4f}, "recall": {:.4f}, "f1": {:.4f}, "f2": {:.4f}}})",
                        place + 1, precision, recall, f(1), f(2));
  }
  return text + "}";
}

std::string tallies_to_json(const std::vector<std::pair<std::string, Tally>>& tallies) {
  std::string text;
  for (const auto& [name, tally] : tallies) {
    const std::string quoted = nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    text += fmt::format("{}\n  {}: {}", text.empty() ? "" : ",", quoted, tally.json());
  }
  return "{" + text + "\n}";
}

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
