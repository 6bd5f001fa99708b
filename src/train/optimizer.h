#pragma once

#include <map>
#include <string>
#include <vector>

#include "train/torch_ops.h"

namespace tracevic::train {

/// AdamW with gradient clipping and a running average of the weights. It moves the weights that it trains into one
/// buffer, so a step is a dozen tensor calls however many they are.
class Optimizer {
 public:
  struct Step {
    int number;           // From 1.
    float rate;           // Multiplies each weight's own learning rate.
    float weight_decay;   // Spares biases and gains.
    float selection;      // Group lasso on each feature's column, as a part of the largest step that Adam takes.
    float clip;           // The largest norm of the gradient.
    float average_share;  // How far the average moves towards the new weights.
  };

  /// Trains the parameters that `rates` names, each at its learning rate.
  Optimizer(const TorchOps& ops, const std::map<std::string, float>& rates);
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;
  ~Optimizer();

  /// The weights that it trains.
  const std::vector<std::string>& names() const { return names_; }

  /// The loss's gradient for one thread's share of a batch. `outputs` come from `learner`, which TorchOps::for_training
  /// made, and `slopes` holds the loss's derivative by each.
  TorchTensor gradient(const TorchOps& learner, const std::vector<TorchTensor>& outputs,
                       const std::vector<model::Matrix>& slopes) const;

  /// Follows the sum of `gradients`.
  void step(const std::vector<TorchTensor>& gradients, const Step& step);

  /// Exchanges the weights with their average. A second call undoes it.
  void swap_average();

  /// What a checkpoint needs besides the weights.
  model::Weights state() const;
  void restore(const model::Weights& state);

 private:
  struct Buffers;

  const TorchOps& ops_;
  std::vector<std::string> names_;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace tracevic::train
