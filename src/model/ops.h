#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "model/matrix.h"

namespace tracevic::model {

/// What training needs to know of a weight.
struct Init {
  float mean = 0;
  float deviation = 0;
  bool selects = false;  // Each column reads one feature, so a useless feature's column may shrink to nothing.
};

enum class Pooling : uint8_t {
  kSum,
  kMax,  // Never below zero.
};

/// What the network needs of a back end. A tensor is a matrix with `rows()` and `columns()`; either may be zero.
/// Examples are packed row after row, and Segments say which rows belong together. An empty run pools to zeros.
/// `heads` cuts the columns into that many equal parts.
template <class Ops>
concept TensorOps = requires(Ops ops, const typename Ops::Tensor x, const Matrix matrix, const Index index,
                             const Segments runs, const std::string name, int size, int heads, float epsilon) {
  requires std::copyable<typename Ops::Tensor>;
  ops.input(matrix);
  { ops.output(x) } -> std::same_as<Matrix>;
  ops.weight(name, size, size, Init{});

  ops.linear(x, x, x);  // The first times the second transposed, plus the third, a row.
  ops.add(x, x);        // The second may be one column, which is then repeated.
  ops.multiply(x, x);   // Likewise.
  ops.gelu(x);
  ops.normalize(x, x, x, epsilon);  // Each row to mean 0 and variance 1, then times a gain and plus a bias.
  ops.dropout(x);                   // Does nothing outside training.

  ops.gather(x, index);
  ops.look_up(x, index);  // The index holds a matrix as wide as x: for each element, a row of x in that column.
  ops.pool(x, runs, Pooling::kSum);
  ops.dot(x, x, heads);                 // Row by row: one column for each head.
  ops.attend(x, x, runs);               // Softmax of each head's scores within a run, then the values' weighted sum.
  ops.attention(x, x, x, runs, heads);  // Scaled dot-product attention among the rows of each run.
};

/// Layers that own weights. A layer asks the back end for its weights by name and shape as it runs, so the forward
/// pass is the only list of them: training creates them on first use, and inference checks them.
template <TensorOps Ops>
class Layers {
 public:
  using Tensor = typename Ops::Tensor;

  Layers(Ops& ops, std::string prefix) : ops_(ops), prefix_(std::move(prefix)) {}

  const std::string& prefix() const { return prefix_; }

  Layers within(const std::string& name, int number) const {
    return {ops_, prefix_ + name + "." + std::to_string(number) + "."};
  }

  Tensor linear(const std::string& name, const Tensor& x, int width, float gain = 1) const {
    return affine(name, x, width, {.deviation = gain});
  }

  /// A linear layer straight over features.
  Tensor select(const std::string& name, const Tensor& features, int width) const {
    return affine(name, features, width, {.deviation = 1, .selects = true});
  }

  /// The rest of a perceptron whose first layer gave `x`: GELU, dropout and a linear layer.
  Tensor next(const std::string& name, const Tensor& x, int width) const {
    return linear(name, ops_.dropout(ops_.gelu(x)), width);
  }

  Tensor normalize(const std::string& name, const Tensor& x, float epsilon = 1e-5F) const {
    return ops_.normalize(x, ops_.weight(prefix_ + name + ".weight", 1, x.columns(), {.mean = 1}),
                          ops_.weight(prefix_ + name + ".bias", 1, x.columns(), {}), epsilon);
  }

  /// Rows of a learned table.
  Tensor embed(const std::string& name, const Index& index, int rows, int width, float deviation = 0) const {
    return ops_.gather(ops_.weight(prefix_ + name + ".weight", rows, width, {.deviation = deviation}), index);
  }

  /// Adds a learned step function of each column to it, which lets one feature have thresholds as in a decision tree.
  /// `bins` says for each element which of the `count` steps it is on.
  Tensor bend(const std::string& name, const Tensor& x, const Index& bins, int count) const {
    // The steps must grow as large as the features, while the learning rate suits weights that are far smaller.
    constexpr float kGain = 4;
    const Tensor& steps = ops_.weight(prefix_ + name + ".weight", count, x.columns(), {});
    return ops_.add(x, ops_.look_up(ops_.multiply(steps, ops_.input(Matrix::filled(count, 1, kGain))), bins));
  }

  Tensor self_attention(const std::string& name, const Tensor& x, const Segments& runs, int heads) const {
    const Tensor query = linear(name + ".query", x, x.columns());
    const Tensor key = linear(name + ".key", x, x.columns());
    return ops_.attention(query, key, linear(name + ".value", x, x.columns()), runs, heads);
  }

  Tensor mean(const Tensor& x, const Segments& runs) const {
    Matrix parts(runs.count(), 1);
    for (int run = 0; run < runs.count(); ++run) *parts.row(run) = 1.0F / std::max(runs.length(run), 1);
    return ops_.multiply(ops_.pool(x, runs, Pooling::kSum), ops_.input(parts));
  }

 private:
  Tensor affine(const std::string& name, const Tensor& x, int width, Init init) const {
    init.deviation /= std::sqrt(2.0F * std::max(x.columns(), 1));
    const Tensor& weight = ops_.weight(prefix_ + name + ".weight", width, x.columns(), init);
    return ops_.linear(x, weight, ops_.weight(prefix_ + name + ".bias", 1, width, {}));
  }

  Ops& ops_;
  std::string prefix_;
};

void assert_shape(const auto& x, size_t rows, int columns) {
  if (x.rows() != rows || x.columns() != columns) throw std::logic_error("a tensor has an unexpected shape");
}

}  // namespace tracevic::model
