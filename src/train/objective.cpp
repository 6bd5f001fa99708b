#include "train/objective.h"

#include "model/network.h"
#include "train/sampling.h"

namespace tracevic::train {
namespace {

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

std::unique_ptr<Objective> line_objective(TorchModel& model, const Settings& settings, const TrainingData& data) {
  return std::make_unique<LineObjective>(model, settings, data);
}

std::unique_ptr<Objective> commit_objective(TorchModel& model, const Settings& settings, const TrainingData& data) {
  return std::make_unique<CommitObjective>(model, settings, data);
}

}  // namespace tracevic::train
