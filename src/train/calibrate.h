#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/model.h"
#include "train/torch_model.h"

namespace tracevic::train {

constexpr float kPullToNoCalibration = 2;

struct CalibrateOptions {
  std::filesystem::path model, output;
  std::vector<std::filesystem::path> graphs;
  model::Kind kind = model::Kind::kVulnerability;
  std::vector<std::string> features;  // Empty: those that the model was configured with.
  float l2 = kPullToNoCalibration;
  int folds = 5;
  Device device;
  std::vector<std::filesystem::path> old_graphs;  // Of these, only flaws that lived two years or more count.
};

struct CalibrateOutcome {
  model::Calibration calibration;
  Tally before;           // With the calibration that the model had.
  Tally cross_validated;  // Each case with a calibration fitted on the other folds.
};

/// Fits one kind's calibration and writes the model with it.
CalibrateOutcome calibrate(const CalibrateOptions& options);

/// Maximises the likelihood of the right choices, less `l2` / 2 times the squared distance from no calibration.
model::Calibration fit_calibration(const std::vector<Prediction>& predictions, const std::vector<std::string>& features,
                                   const evidence::FeatureNames& names, float l2);

}  // namespace tracevic::train
