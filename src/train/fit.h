#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "train/trainer.h"

namespace tracevic::train {

struct FitOptions {
  Settings settings;
  std::vector<std::filesystem::path> graphs, validation;
  std::filesystem::path output;  // May be empty with `folds`: then no model is trained on all the data.
  std::filesystem::path from;    // A model to fine-tune. Its network, features and calibration stay.
  int folds = 0;
  Device device;
  Log log;
};

/// Trains and writes a model. Returns figures for the cross-validation, each validation file and the excluded projects.
std::vector<std::pair<std::string, Tally>> fit(const FitOptions& options);

}  // namespace tracevic::train
