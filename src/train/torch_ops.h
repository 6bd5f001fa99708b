#pragma once

// No LibTorch header appears here: they take long to compile, so only torch_ops.cpp and optimizer.cpp read them.

#include <map>
#include <memory>
#include <optional>

#include "model/ops.h"
#include "model/random.h"

namespace at {
class Tensor;
}

namespace tracevic {

class TorchTensor {
 public:
  explicit TorchTensor(at::Tensor tensor);

  int rows() const;
  int columns() const;
  at::Tensor& operator*() const { return *tensor_; }
  at::Tensor* operator->() const { return tensor_.get(); }

 private:
  std::shared_ptr<at::Tensor> tensor_;
};

enum class Device : uint8_t { kCpu, kCuda };

/// Sets LibTorch up for the process, and returns CUDA if there is such a device. 0 threads is one for each core.
Device start_torch(int threads);

/// The back end for training; model/ops.h describes the operations.
class TorchOps {
 public:
  using Tensor = TorchTensor;

  /// A weight that `initial` lacks is drawn from its name and `seed` when it is first asked for.
  TorchOps(Weights initial, uint64_t seed, Device device)
      : initial_(std::move(initial)), seed_(seed), device_(device) {}

  /// Turns gradients and dropout on, until `stop_training`. `seed` decides what is dropped.
  void start_training(float dropout, uint64_t seed);
  void stop_training() { training_.reset(); }

  /// The weights that the network has asked for so far.
  const std::map<std::string, Tensor>& parameters() const { return parameters_; }

  Tensor input(const Matrix& matrix) const;
  static Matrix output(const Tensor& x);
  Tensor weight(const std::string& name, int rows, int columns, Init init);

  static Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias);
  static Tensor add(const Tensor& a, const Tensor& b);
  static Tensor multiply(const Tensor& a, const Tensor& b);
  static Tensor gelu(const Tensor& x);
  static Tensor normalize(const Tensor& x, const Tensor& gain, const Tensor& bias, float epsilon);
  Tensor dropout(const Tensor& x);

  static Tensor gather(const Tensor& x, const Index& index);
  static Tensor pool(const Tensor& x, const Segments& runs, Pooling pooling);
  static Tensor dot(const Tensor& a, const Tensor& b, int heads);
  static Tensor attend(const Tensor& scores, const Tensor& values, const Segments& runs);
  Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Segments& runs, int heads) const;

 private:
  struct Training {
    float dropout;
    Random random;
  };

  Weights initial_;
  uint64_t seed_;
  Device device_;
  std::map<std::string, Tensor> parameters_;
  std::optional<Training> training_;
};

}  // namespace tracevic
