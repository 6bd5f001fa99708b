#include "train/objective.h"

#include <algorithm>
#include <cmath>

#include "model/calibration.h"
#include "model/network.h"
#include "train/cases.h"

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

std::map<std::string, float> rates_under(const TorchOps& ops, const std::string& prefix, float rate) {
  std::map<std::string, float> rates;
  for (const auto& [name, tensor] : ops.parameters()) {
    if (name.starts_with(prefix)) rates[name] = rate;
  }
  return rates;
}

class LineObjective : public Objective {
 public:
  LineObjective(TorchModel& model, const Settings& settings, const TrainingData& data)
      : model_(model), settings_(settings), data_(data) {}

  std::map<std::string, float> rates() const override {
    auto rates = rates_under(model_.ops(), model::kLinePrefix, settings_.lines.learning_rate);
    for (int layer = settings_.pretrained.frozen_layers; layer < model_.config().roberta.layers; ++layer) {
      const std::string prefix = model::roberta_layer(model_.ops(), layer).prefix();
      rates.merge(rates_under(model_.ops(), prefix, settings_.pretrained.learning_rate));
    }
    return rates;
  }

  Pass run(TorchOps& learner, std::span<const int> batch, model::Random random) const override {
    Cases cases;
    Pass pass;
    for (const int index : batch) pass.right.push_back(cases.emplace_back(data_.training[index])->right_lines());
    const model::NetworkConfig& config = model_.config();
    const model::LineBatch packed =
        model::pack_lines(config, model_.scaling(), inputs_of(cases), model::Nodes::kNearRoots);
    const model::Texts texts =
        drop_tokens(packed.texts, config.uses_roberta() ? 0 : settings_.training.token_dropout, random);
    pass.logits.push_back(
        model::rank_lines(learner, config, packed, model::encode_texts(learner, config, texts)).logits);
    return pass;
  }

  Loss loss(std::span<const float> logits, const std::vector<bool>& right) const override {
    return line_loss(logits, right, settings_.loss);
  }

  double hit_rate(size_t set) override {
    const Cases& cases = data_.validation[set].cases;
    const std::vector<model::RankedLines> ranked = model_.rank_lines(cases);
    Tally tally;
    for (size_t i = 0; i < cases.size(); ++i) {
      std::vector<float> scores = ranked[i].scores;
      scores.push_back(0);  // The place of "none".
      tally.add(scores, cases[i]->right_lines(), 1);
    }
    return tally.hit_rate(1);
  }

 private:
  TorchModel& model_;
  const Settings& settings_;
  const TrainingData& data_;
};

class CommitObjective : public Objective {
 public:
  CommitObjective(TorchModel& model, const Settings& settings, const TrainingData& data)
      : model_(model), settings_(settings), data_(data), training_(model.rank_lines(data.training)) {
    for (const NamedCases& set : data.validation) validation_.push_back(model.rank_lines(set.cases));
  }

  std::map<std::string, float> rates() const override {
    return rates_under(model_.ops(), model::kCommitPrefix, settings_.commits.learning_rate);
  }

  Pass run(TorchOps& learner, std::span<const int> batch, model::Random /*random*/) const override {
    std::vector<const model::Input*> inputs;
    std::vector<const model::RankedLines*> ranked;
    Pass pass;
    for (const int index : batch) {
      inputs.push_back(&data_.training[index]->input);
      ranked.push_back(&training_[index]);
      pass.right.push_back(data_.training[index]->right_choices(training_[index].candidates));
    }
    const model::CommitBatch packed = model::pack_commits(model_.config(), model_.scaling(), inputs, ranked);
    pass.logits = model::rank_commits(learner, model_.config(), packed);
    return pass;
  }

  Loss loss(std::span<const float> logits, const std::vector<bool>& right) const override {
    return commit_loss(logits, right, settings_.loss);
  }

  double hit_rate(size_t set) override {
    Tally tally;
    for (const Prediction& one : model_.predict(data_.validation[set].cases, validation_[set]))
      add_prediction(tally, one);
    return tally.hit_rate(1);
  }

 private:
  TorchModel& model_;
  const Settings& settings_;
  const TrainingData& data_;
  std::vector<model::RankedLines> training_;
  std::vector<std::vector<model::RankedLines>> validation_;
};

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

std::unique_ptr<Objective> line_objective(TorchModel& model, const Settings& settings, const TrainingData& data) {
  return std::make_unique<LineObjective>(model, settings, data);
}

std::unique_ptr<Objective> commit_objective(TorchModel& model, const Settings& settings, const TrainingData& data) {
  return std::make_unique<CommitObjective>(model, settings, data);
}

}  // namespace tracevic::train
