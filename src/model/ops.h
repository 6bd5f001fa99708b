#pragma once

#include <concepts>
#include <cstdint>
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

}  // namespace tracevic::model
