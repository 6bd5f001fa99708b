#include "train/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace tracevic::train {
namespace {

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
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

}  // namespace tracevic::train
