#include "model/matrix.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace tracevic::model {

Matrix::Matrix(int rows, int columns) : rows_(rows), columns_(columns) {
  size_t room = bytes() + kAlignment;
  const auto block = std::make_shared_for_overwrite<char[]>(room);
  void* start = block.get();
  data_ = {block, static_cast<float*>(std::align(kAlignment, bytes(), start, room))};
}

Matrix::Matrix(int rows, int columns, std::span<const float> values) : Matrix(rows, columns) {
  if (values.size() != size()) throw std::logic_error("the values do not fill the matrix");
  std::ranges::copy(values, data_.get());
}

Matrix Matrix::filled(int rows, int columns, float value) {
  Matrix matrix(rows, columns);
  std::ranges::fill(matrix.values(), value);
  return matrix;
}

const Matrix& find_weight(const Weights& weights, const std::string& name, int rows, int columns) {
  const auto found = weights.find(name);
  if (found == weights.end()) throw DamagedData(fmt::format("the weight '{}' is missing", name));
  const Matrix& weight = found->second;
  if (weight.rows() != rows || weight.columns() != columns) {
    throw DamagedData(
        fmt::format("the weight '{}' is {} by {}, not {} by {}", name, weight.rows(), weight.columns(), rows, columns));
  }
  return weight;
}

Index Segments::owners() const {
  Index owners(rows());
  for (int run = 0; run < count(); ++run) std::fill_n(owners.begin() + starts[run], length(run), run);
  return owners;
}

Grouping group_by(const Index& keys, int count) {
  Index lengths(count);
  for (const int key : keys) {
    if (key >= 0) ++lengths[key];
  }
  Grouping grouping;
  for (const int length : lengths) grouping.groups.add(length);
  grouping.order.resize(grouping.groups.rows());
  Index next = grouping.groups.starts;
  for (int item = 0; item < keys.size(); ++item) {
    if (keys[item] >= 0) grouping.order[next[keys[item]]++] = item;
  }
  return grouping;
}

}  // namespace tracevic::model
