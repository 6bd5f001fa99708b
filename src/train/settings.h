#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/config.h"

namespace tracevic::train {

/// All that a configuration file sets. models/default.toml explains each key.
struct Settings {
  struct Stage {
    int epochs;
    float learning_rate, dropout;
  };
  struct Loss {
    float gamma = 0.5F, alpha = 1, temperature = 1, label_smoothing = 0.01F, margin = 0.5F, margin_weight = 0.1F;
    float line_pointwise = 1;
  };
  struct Sampling {
    int project_cap = 3000;
    float old_weight = 1, old_days = 1825;
    std::vector<std::string> exclude_projects;
  };

  model::NetworkConfig network;
  Stage lines{4, 3e-3F, 0.15F};
  Stage commits{6, 2e-3F, 0.2F};
  struct {
    int seed = 1, batch = 32;
    float warm_up = 0.05F, final_rate = 0.05F, weight_decay = 0.1F, selection = 0.06F, clip = 1, averaging = 0.1F,
          token_dropout = 0.5F;
  } training;
  Loss loss;
  Sampling sampling;
  struct {
    std::string folder;
    int frozen_layers = 8;
    float learning_rate = 2e-5F;
  } pretrained;
  std::vector<std::string> calibration_features;

  model::Fields fields();

  /// Sets the keys that `toml` names. Throws Misuse, with `source` in front, for an unknown key or a bad value.
  void read(std::string_view toml, std::string_view source);

  /// Takes "key=value", with a TOML value. A string needs no quotes.
  void set(std::string_view assignment);
};

}  // namespace tracevic::train
