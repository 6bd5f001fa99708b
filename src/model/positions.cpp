#include "model/positions.h"

#include <algorithm>
#include <cmath>

#include "model/config.h"

namespace tracevic::model {
namespace {

// Later positions count as this one.
constexpr int kLastPosition = 127;

Matrix make_table() {
  Matrix table(kLastPosition + 1, NetworkConfig::kMostPositionWidth);
  for (int position = 0; position < table.rows(); ++position) {
    float angle = static_cast<float>(position);
    for (int column = 0; column < table.columns(); column += 2, angle /= 2) {
      table.row(position)[column] = std::sin(angle);
      table.row(position)[column + 1] = std::cos(angle);
    }
  }
  return table;
}

}  // namespace

Matrix encode_positions(const Index& positions, int width) {
  static const Matrix table = make_table();
  Matrix encoded(static_cast<int>(positions.size()), width);
  for (int row = 0; row < encoded.rows(); ++row) {
    std::copy_n(table.row(std::clamp(positions[row], 0, kLastPosition)), width, encoded.row(row));
  }
  return encoded;
}

}  // namespace tracevic::model
