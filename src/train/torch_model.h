#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "model/batches.h"
#include "model/model_file.h"
#include "train/cases.h"
#include "train/torch_ops.h"

namespace tracevic::train {

/// Sums up rankings. Precision and recall are micro-averaged, as the paper counts.
class Tally {
 public:
  /// One probability and one truth for each candidate, then for "none", which is never ranked. `inducing_commits`
  /// counts those that are no candidate too.
  void add(std::span<const float> probabilities, const std::vector<bool>& right, int inducing_commits);

  int cases() const { return cases_; }

  /// The share of cases with an inducing commit in the first `depth` places, from 1 to 3.
  double hit_rate(int depth) const;

  /// How far the first candidate's probability lies from its rate of being right, over five bins.
  double calibration_error() const;

  /// One object with every figure.
  std::string json() const;

 private:
  struct Depth {
    int hit_cases = 0, hits = 0, named = 0;
  };

  int cases_ = 0, answered_ = 0, inducing_commits_ = 0;
  std::array<Depth, 3> depths_;
  std::array<double, 5> overconfidence_{};
};

/// An object with a member for each tally.
std::string tallies_to_json(const std::vector<std::pair<std::string, Tally>>& tallies);

/// What the network makes of one case, before calibration.
struct Prediction {
  const Case* item;
  model::Index candidates;
  std::vector<float> logits;  // For each of `candidates`, then for "none".
};

/// A model whose weights live in LibTorch, run over many cases a batch at a time.
class TorchModel {
 public:
  /// Draws any weight that `start` lacks, but for its scaling, from `seed`.
  TorchModel(model::ModelFile start, uint64_t seed, Device device);

  TorchOps& ops() { return ops_; }
  const model::NetworkConfig& config() const { return start_.config; }
  const model::Scaling& scaling() const { return scaling_; }

  /// The model with its present weights.
  model::ModelFile file() const;

  std::vector<model::RankedLines> rank_lines(const Cases& cases);
  std::vector<Prediction> predict(const Cases& cases, const std::vector<model::RankedLines>& ranked);
  std::vector<Prediction> predict(const Cases& cases) { return predict(cases, rank_lines(cases)); }

 private:
  model::ModelFile start_;
  model::Scaling scaling_;
  TorchOps ops_;
};

/// Adds a prediction, as `calibration` turns it into probabilities.
void add_prediction(Tally& tally, const Prediction& prediction, const model::Calibration& calibration = {},
                    const evidence::FeatureNames& names = {});

}  // namespace tracevic::train
