#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "evidence/sample.h"
#include "model/calibration.h"
#include "model/config.h"
#include "model/matrix.h"

namespace tracevic::model {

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
