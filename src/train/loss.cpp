#include "train/loss.h"

#include <algorithm>
#include <cmath>

#include "model/calibration.h"

namespace tracevic::train {
namespace {

/// Adds `weight` times log(1 + exp(-lead)) to the loss, and returns its derivative by `lead`.
double add_logistic(Loss& loss, double lead, double weight) {
  loss.value += weight * (std::max(-lead, 0.0) + std::log1p(std::exp(-std::abs(lead))));
  return -weight / (1 + std::exp(lead));
}

void add_focal(Loss& loss, std::span<const float> logits, const std::vector<bool>& right,
               const Settings::Loss& settings) {
  const size_t count = logits.size();
  std::vector<double> scaled(count);
  for (size_t i = 0; i < count; ++i) scaled[i] = static_cast<double>(logits[i]) / settings.temperature;
  const std::vector<double> logs = model::log_softmax(scaled);
  double mass = std::numeric_limits<double>::min();
  for (size_t i = 0; i < count; ++i) mass += right[i] ? std::exp(logs[i]) : 0;

  const double focal_share = settings.alpha * (1 - settings.label_smoothing);
  const double smooth_share = settings.alpha * settings.label_smoothing;
  const double miss = std::max(1 - mass, 1e-12);
  const double focus = focal_share * std::pow(miss, settings.gamma);
  const double by_log_mass = focus * (settings.gamma * mass * std::log(mass) / miss - 1);
  loss.value -= focus * std::log(mass);
  for (size_t i = 0; i < count; ++i) {
    const double probability = std::exp(logs[i]);
    loss.value -= smooth_share * logs[i] / count;
    const double focal = by_log_mass * ((right[i] ? probability / mass : 0) - probability);
    loss.gradient[i] += (focal + smooth_share * (probability - 1.0 / count)) / settings.temperature;
  }
}

void add_margin(Loss& loss, std::span<const float> logits, const std::vector<bool>& right,
                const Settings::Loss& settings) {
  size_t best = std::ranges::find(right, true) - right.begin();
  for (size_t i = best; i < logits.size(); ++i) {
    if (right[i] && logits[i] > logits[best]) best = i;
  }
  const double weight = settings.margin_weight / std::max<double>(std::ranges::count(right, false), 1);
  for (size_t i = 0; i < logits.size(); ++i) {
    const double shortfall = settings.margin - (logits[best] - logits[i]);
    if (right[i] || shortfall <= 0) continue;
    loss.value += weight * shortfall;
    loss.gradient[i] += weight;
    loss.gradient[best] -= weight;
  }
}

}  // namespace

Loss line_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings) {
  Loss loss{0, std::vector<double>(logits.size())};
  const auto pairs = static_cast<double>(std::ranges::count(right, true) * std::ranges::count(right, false));
  for (size_t line = 0; line < logits.size(); ++line) {
    const double sign = right[line] ? 1 : -1;
    loss.gradient[line] += sign * add_logistic(loss, sign * logits[line], settings.line_pointwise / logits.size());
    for (size_t other = 0; right[line] && other < logits.size(); ++other) {
      if (right[other]) continue;
      const double slope = add_logistic(loss, logits[line] - logits[other], 1 / pairs);
      loss.gradient[line] += slope;
      loss.gradient[other] -= slope;
    }
  }
  return loss;
}

Loss commit_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings) {
  Loss loss{0, std::vector<double>(logits.size())};
  add_focal(loss, logits, right, settings);
  add_margin(loss, logits, right, settings);
  return loss;
}

}  // namespace tracevic::train
