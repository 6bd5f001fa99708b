#pragma once

// No LibTorch header appears here: they take long to compile, so only three small sources read them.

#include <map>
#include <memory>
#include <set>

#include "model/ops.h"
#include "model/random.h"
#include "train/device.h"

namespace at {
class Tensor;
}

namespace tracevic::train {

class TorchTensor {
 public:
  TorchTensor() = default;
  explicit TorchTensor(at::Tensor tensor);

  int rows() const;
  int columns() const;
  at::Tensor& operator*() const { return *tensor_; }
  at::Tensor* operator->() const { return tensor_.get(); }

 private:
  std::shared_ptr<at::Tensor> tensor_;
};

/// The back end for training; model/ops.h describes the operations.
class TorchOps {
 public:
  using Tensor = TorchTensor;

  /// A weight that `initial` lacks is drawn from its name and `seed` when it is first asked for.
  TorchOps(model::Weights initial, uint64_t seed, Device device)
      : initial_(std::move(initial)), seed_(seed), device_(device) {}

  /// A back end over the same weights, with dropout, that gathers gradients of its own for those in `trained`.
  TorchOps for_training(const std::vector<std::string>& trained, float dropout, uint64_t seed) const;

  const Device& device() const { return device_; }

  /// The weights that the network has asked for so far.
  const std::map<std::string, Tensor>& parameters() const { return parameters_; }
  bool selects(const std::string& name) const { return selectors_.contains(name); }

  Tensor input(const model::Matrix& matrix) const;
  static model::Matrix output(const Tensor& x);
  Tensor weight(const std::string& name, int rows, int columns, model::Init init);

  static Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias);
  static Tensor add(const Tensor& a, const Tensor& b);
  static Tensor multiply(const Tensor& a, const Tensor& b);
  static Tensor gelu(const Tensor& x);
  static Tensor normalize(const Tensor& x, const Tensor& gain, const Tensor& bias, float epsilon);
  Tensor dropout(const Tensor& x);

  static Tensor gather(const Tensor& x, const model::Index& index);
  static Tensor look_up(const Tensor& x, const model::Index& index);
  static Tensor pool(const Tensor& x, const model::Segments& runs, model::Pooling pooling);
  static Tensor dot(const Tensor& a, const Tensor& b, int heads);
  static Tensor attend(const Tensor& scores, const Tensor& values, const model::Segments& runs);
  Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const model::Segments& runs,
                   int heads) const;

 private:
  model::Weights initial_;
  uint64_t seed_;
  Device device_;
  std::map<std::string, Tensor> parameters_;
  std::set<std::string> selectors_;
  float dropout_ = 0;
  model::Random random_{0};
};

}  // namespace tracevic::train
