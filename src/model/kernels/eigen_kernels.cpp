// Compiled once for each family of vector units. The linker keeps one copy of an inline function, and might keep one
// that this processor cannot run. So the build renames Eigen's namespace for each copy, and this file uses nothing
// inline from elsewhere that the optimiser would not absorb.

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include "model/kernels.h"

namespace tracevic::model {
namespace {

using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using In = Eigen::Map<const Rows, Eigen::Unaligned, Eigen::OuterStride<>>;
using Out = Eigen::Map<Rows, Eigen::Unaligned, Eigen::OuterStride<>>;
using RowIn = Eigen::Map<const Eigen::ArrayXf>;
using RowOut = Eigen::Map<Eigen::ArrayXf>;

void linear(const float* x, const float* weight, const float* bias, int rows, int in, int out, float* result) {
  for (long row = 0; row < rows; ++row) RowOut(result + row * out, out) = RowIn(bias, out);
  Out(result, rows, out, out).noalias() += In(x, rows, in, in) * In(weight, out, in, in).transpose();
}

void gelu(const float* x, long size, float* result) {
  const RowIn values(x, size);
  RowOut(result, size) = 0.5F * values * (1 + (values * static_cast<float>(M_SQRT1_2)).erf());
}

void normalize(const float* x, const float* gain, const float* bias, int rows, int columns, float epsilon,
               float* result) {
  for (long row = 0; row < rows; ++row) {
    const RowIn values(x + row * columns, columns);
    const auto centred = values - values.mean();
    const float scale = 1 / sqrtf(centred.square().mean() + epsilon);
    RowOut(result + row * columns, columns) = centred * scale * RowIn(gain, columns) + RowIn(bias, columns);
  }
}

void attention(const float* query, const float* key, const float* value, int rows, int columns, int heads,
               float* scratch, float* result) {
  const int width = columns / heads;
  const float scale = 1 / sqrtf(static_cast<float>(width));
  Out scores(scratch, rows, rows, rows);
  RowOut all(scratch, scores.size());
  for (int first = 0; first < columns; first += width) {
    scores.noalias() = In(query + first, rows, width, columns) * In(key + first, rows, width, columns).transpose();
    for (int row = 0; row < rows; ++row) scores.row(row).array() -= scores.row(row).maxCoeff();
    all = (all * scale).exp();
    Out mixed(result + first, rows, width, columns);
    mixed.noalias() = scores * In(value + first, rows, width, columns);
    for (int row = 0; row < rows; ++row) mixed.row(row) *= 1 / scores.row(row).sum();
  }
}

}  // namespace

extern const Kernels TRACEVIC_KERNELS = {TRACEVIC_KERNELS_NAME, linear, gelu, normalize, attention};

}  // namespace tracevic::model
