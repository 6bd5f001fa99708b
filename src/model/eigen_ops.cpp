#include "model/eigen_ops.h"

#include <Eigen/Core>
#include <algorithm>

namespace tracevic::model {
namespace {

using Array = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Array> view(const Matrix& x) {
  return {x.row(0), x.rows(), x.columns()};
}

Eigen::Map<Array> edit(Matrix& x) {
  return {x.row(0), x.rows(), x.columns()};
}

Matrix combine(const Matrix& a, const Matrix& b, const auto& operation) {
  Matrix result(a.rows(), a.columns());
  if (a.columns() == b.columns()) {
    edit(result) = operation(view(a), view(b));
  } else {
    for (int row = 0; row < a.rows(); ++row) edit(result).row(row) = operation(view(a).row(row), *b.row(row));
  }
  return result;
}

}  // namespace

Matrix EigenOps::linear(const Matrix& x, const Matrix& weight, const Matrix& bias) const {
  Matrix result(x.rows(), weight.rows());
  kernels_.linear(x.row(0), weight.row(0), bias.row(0), x.rows(), x.columns(), weight.rows(), result.row(0));
  return result;
}

Matrix EigenOps::add(const Matrix& a, const Matrix& b) {
  return combine(a, b, std::plus());
}

Matrix EigenOps::multiply(const Matrix& a, const Matrix& b) {
  return combine(a, b, std::multiplies());
}

Matrix EigenOps::gelu(const Matrix& x) const {
  Matrix result(x.rows(), x.columns());
  kernels_.gelu(x.row(0), static_cast<long>(x.size()), result.row(0));
  return result;
}

Matrix EigenOps::normalize(const Matrix& x, const Matrix& gain, const Matrix& bias, float epsilon) const {
  Matrix result(x.rows(), x.columns());
  kernels_.normalize(x.row(0), gain.row(0), bias.row(0), x.rows(), x.columns(), epsilon, result.row(0));
  return result;
}

Matrix EigenOps::gather(const Matrix& x, const Index& index) {
  Matrix result(static_cast<int>(index.size()), x.columns());
  for (int row = 0; row < result.rows(); ++row) std::copy_n(x.row(index[row]), x.columns(), result.row(row));
  return result;
}

Matrix EigenOps::look_up(const Matrix& x, const Index& index) {
  Matrix result(static_cast<int>(index.size()) / x.columns(), x.columns());
  const int* source = index.data();
  for (int row = 0; row < result.rows(); ++row) {
    for (int column = 0; column < x.columns(); ++column) result.row(row)[column] = x.row(*source++)[column];
  }
  return result;
}

Matrix EigenOps::pool(const Matrix& x, const Segments& runs, Pooling pooling) {
  Matrix result = Matrix::filled(runs.count(), x.columns(), 0);
  for (int run = 0; run < runs.count(); ++run) {
    auto pooled = edit(result).row(run);
    for (int row = runs.starts[run]; row < runs.starts[run + 1]; ++row) {
      if (pooling == Pooling::kSum) {
        pooled += view(x).row(row);
      } else {
        pooled = pooled.max(view(x).row(row));
      }
    }
  }
  return result;
}

Matrix EigenOps::dot(const Matrix& a, const Matrix& b, int heads) {
  Matrix result(a.rows(), heads);
  const auto by_head = [&](const Matrix& x) {
    return Eigen::Map<const Array>(x.row(0), x.rows() * heads, x.columns() / heads);
  };
  Eigen::Map<Eigen::ArrayXf>(result.row(0), a.rows() * heads) = (by_head(a) * by_head(b)).rowwise().sum();
  return result;
}

Matrix EigenOps::attend(const Matrix& scores, const Matrix& values, const Segments& runs) {
  const int heads = scores.columns();
  const int width = values.columns() / heads;
  const auto for_each_head = [&](Matrix& matrix, const auto& visit) {
    for (int run = 0; run < runs.count(); ++run) {
      if (runs.length(run) == 0) continue;
      for (int head = 0; head < heads; ++head) {
        visit(edit(matrix).col(head).segment(runs.starts[run], runs.length(run)), run, head);
      }
    }
  };
  Matrix shares(scores.rows(), heads, scores.values());
  for_each_head(shares, [](auto column, int, int) { column -= column.maxCoeff(); });
  edit(shares) = edit(shares).exp();

  Matrix result = Matrix::filled(runs.count(), values.columns(), 0);
  for_each_head(shares, [&](auto column, int run, int head) {
    const float scale = 1 / column.sum();
    auto mixed = edit(result).row(run).segment(head * width, width);
    for (int i = 0; i < column.size(); ++i) {
      mixed += column[i] * scale * view(values).row(runs.starts[run] + i).segment(head * width, width);
    }
  });
  return result;
}

Matrix EigenOps::attention(const Matrix& query, const Matrix& key, const Matrix& value, const Segments& runs,
                           int heads) const {
  Matrix result(query.rows(), query.columns());
  for (int run = 0; run < runs.count(); ++run) {
    const int first = runs.starts[run];
    const int rows = runs.length(run);
    Matrix scratch(rows, rows);
    kernels_.attention(query.row(first), key.row(first), value.row(first), rows, query.columns(), heads, scratch.row(0),
                       result.row(first));
  }
  return result;
}

}  // namespace tracevic::model
