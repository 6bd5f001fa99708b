#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "evidence/sample.h"
#include "model/calibration.h"
#include "model/config.h"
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

/// All that a model file holds. docs/network.md gives the format.
struct ModelFile {
  NetworkConfig config;
  evidence::FeatureNames names;             // The features that the weights stand for, in their order.
  std::array<Calibration, 2> calibrations;  // By Kind.
  std::string vocabulary, merges;           // Of a pretrained text encoder.
  std::string training;                     // How it was trained, as JSON. Inference ignores it.
  Weights weights;
  std::string checksum;  // Set by `parse`.

  /// The weights point into `bytes`, which must live as long as `owner`. Errors speak of `source`.
  static ModelFile parse(std::string_view bytes, const std::shared_ptr<const void>& owner, std::string_view source);
  static ModelFile load(const std::filesystem::path& path);

  std::string serialize() const;
};

/// Throws the error for a model from `source` that is unusable because of `cause`.
[[noreturn]] void refuse_model(std::string_view source, const std::exception& cause);

}  // namespace tracevic::model
