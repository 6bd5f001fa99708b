#pragma once

// A loss looks at a few dozen logits of one case, so it is plain arithmetic with its derivative written out.

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "train/settings.h"
#include "train/torch_model.h"

namespace tracevic::train {

struct Loss {
  double value = 0;
  std::vector<double> gradient;  // By each logit.
};

/// RankNet over the pairs of a right and a wrong line. A logistic term for each line fixes the level of the logits,
/// which pairs leave free, so that a line's score reads as a probability.
Loss line_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings);

/// Focal cross-entropy on the summed probability of the right choices, of which there is at least one, plus a margin
/// between the best of them and each wrong one.
Loss commit_loss(std::span<const float> logits, const std::vector<bool>& right, const Settings::Loss& settings);

/// What differs between the two stages of training.
class Objective {
 public:
  /// The network's answer to one batch.
  struct Pass {
    std::vector<TorchTensor> logits;       // One column for each member, the cases one after another.
    std::vector<std::vector<bool>> right;  // For each case, a truth for each of its logits.
  };

  virtual ~Objective() = default;

  /// The weights that this stage trains, with their learning rates.
  virtual std::map<std::string, float> rates() const = 0;

  /// `batch` holds indices of training cases. Threads may call this at once.
  virtual Pass run(TorchOps& learner, std::span<const int> batch, model::Random random) const = 0;

  virtual Loss loss(std::span<const float> logits, const std::vector<bool>& right) const = 0;

  /// The share of a validation set's cases in which the first line, or the first candidate, is right.
  virtual double hit_rate(size_t set) = 0;
};

struct TrainingData {
  Cases training;
  std::vector<NamedCases> validation;
};

/// The objectives refer to their arguments.
std::unique_ptr<Objective> line_objective(TorchModel& model, const Settings& settings, const TrainingData& data);

/// Runs the first stage over all the data once, since it no longer changes.
std::unique_ptr<Objective> commit_objective(TorchModel& model, const Settings& settings, const TrainingData& data);

}  // namespace tracevic::train
