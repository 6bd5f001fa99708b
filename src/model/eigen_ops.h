#pragma once

#include "model/kernels.h"
#include "model/ops.h"

namespace tracevic::model {

/// The back end for inference; ops.h describes the operations. It holds no state of its own.
class EigenOps {
 public:
  using Tensor = Matrix;

  explicit EigenOps(const Weights& weights, const Kernels& kernels = *usable_kernels().back())
      : weights_(weights), kernels_(kernels) {}

  static Matrix input(const Matrix& matrix) { return matrix; }
  static Matrix output(const Matrix& x) { return x; }
  const Matrix& weight(const std::string& name, int rows, int columns, Init /*unused*/) const {
    return find_weight(weights_, name, rows, columns);
  }

  Matrix linear(const Matrix& x, const Matrix& weight, const Matrix& bias) const;
  static Matrix add(const Matrix& a, const Matrix& b);
  static Matrix multiply(const Matrix& a, const Matrix& b);
  Matrix gelu(const Matrix& x) const;
  Matrix normalize(const Matrix& x, const Matrix& gain, const Matrix& bias, float epsilon) const;
  static Matrix dropout(const Matrix& x) { return x; }

  static Matrix gather(const Matrix& x, const Index& index);
  static Matrix look_up(const Matrix& x, const Index& index);
  static Matrix pool(const Matrix& x, const Segments& runs, Pooling pooling);
  static Matrix dot(const Matrix& a, const Matrix& b, int heads);
  static Matrix attend(const Matrix& scores, const Matrix& values, const Segments& runs);
  Matrix attention(const Matrix& query, const Matrix& key, const Matrix& value, const Segments& runs, int heads) const;

 private:
  const Weights& weights_;
  const Kernels& kernels_;
};

}  // namespace tracevic::model
