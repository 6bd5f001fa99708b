#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "model/matrix.h"

namespace tracevic::model {

/// The safetensors format: a u64 size, a JSON header of that size that places each tensor, then the numbers.
struct Safetensors {
  std::map<std::string, std::string> metadata;
  Weights tensors;

  /// Keeps the 32-bit float tensors of one or two dimensions, a vector as one row. They point into `bytes`, which
  /// must live as long as `owner`. Throws DamagedData.
  static Safetensors parse(std::string_view bytes, const std::shared_ptr<const void>& owner);

  /// Tensors go in the order of their names, so equal contents give equal bytes.
  std::string serialize() const;
};

}  // namespace tracevic::model
