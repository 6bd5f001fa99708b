#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace tracevic::model {

/// Rows of floats in main memory. Copies share the numbers, so only a matrix's maker writes to it.
class Matrix {
 public:
  /// Eigen's order of summation depends on alignment, so every matrix that is computed starts on this boundary.
  static constexpr size_t kAlignment = 64;

  Matrix() = default;
  /// Leaves the numbers unset.
  Matrix(int rows, int columns);
  Matrix(int rows, int columns, std::span<const float> values);
  /// Borrows numbers that live as long as `owner`.
  Matrix(int rows, int columns, const float* values, const std::shared_ptr<const void>& owner)
      : rows_(rows), columns_(columns), data_(owner, const_cast<float*>(values)) {}

  static Matrix filled(int rows, int columns, float value);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  size_t size() const { return static_cast<size_t>(rows_) * columns_; }
  size_t bytes() const { return size() * sizeof(float); }

  float* row(int index) { return data_.get() + static_cast<size_t>(index) * columns_; }
  const float* row(int index) const { return data_.get() + static_cast<size_t>(index) * columns_; }
  std::span<float> values() { return {data_.get(), size()}; }
  std::span<const float> values() const { return {data_.get(), size()}; }

  /// Shares `count` rows from `first` on.
  Matrix slice(int first, int count) const { return {count, columns_, row(first), data_}; }

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::shared_ptr<float> data_;
};

using Weights = std::unordered_map<std::string, Matrix>;

/// Throws DamagedData unless there is such a matrix with this shape.
const Matrix& find_weight(const Weights& weights, const std::string& name, int rows, int columns);

/// Row numbers.
using Index = std::vector<int>;

/// Cuts rows into consecutive runs, any of which may be empty.
struct Segments {
  Index starts = {0};  // One for each run, then the number of rows.

  int count() const { return static_cast<int>(starts.size()) - 1; }
  int rows() const { return starts.back(); }
  int length(int run) const { return starts[run + 1] - starts[run]; }
  void add(int length) { starts.push_back(rows() + length); }

  /// For each row, its run.
  Index owners() const;
};

/// Items sorted into groups, in their first order within each.
struct Grouping {
  Index order;
  Segments groups;
};

/// `keys[item]` is the item's group, below `count`; a negative key leaves the item out.
Grouping group_by(const Index& keys, int count);

}  // namespace tracevic::model
