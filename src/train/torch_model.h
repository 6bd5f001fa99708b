#pragma once

#include "model/commit_batch.h"
#include "model/model_file.h"
#include "train/cases.h"
#include "train/tally.h"
#include "train/torch_ops.h"

namespace tracevic::train {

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
