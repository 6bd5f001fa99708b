#pragma once

// This folder is the program tracevic-train. It reads graph files into cases (cases.h), runs the network of model/ on
// LibTorch (torch_ops.h), and lowers the loss of objective.h one stage after the other (trainer.h). `fit` does all that
// and writes a model file, whose probabilities calibrate.h then adjusts.
//
//   tracevic-train fit models/default.toml train.graphs -o my.safetensors

#include <filesystem>
#include <string>
#include <vector>

#include "model/model_file.h"
#include "train/settings.h"
#include "train/trainer.h"

namespace tracevic::train {

/// A model to train from nothing on examples with these features. It has no weights but a pretrained encoder's.
model::ModelFile blank_model(const Settings& settings, const evidence::FeatureNames& offered);

/// Gives `model` the RoBERTa encoder in a Hugging Face folder: config.json, vocab.json, merges.txt, model.safetensors.
void load_pretrained(const std::filesystem::path& folder, model::ModelFile& model);

struct FitOptions {
  Settings settings;
  std::vector<std::filesystem::path> graphs, validation;
  /// Trained on too. With them the folds are of their projects, and only their examples are scored.
  std::vector<std::filesystem::path> by_project;
  bool calibrates = false;       // On the validation files and on the folds' predictions.
  std::filesystem::path output;  // May be empty with `folds`: then no model is trained on all the data.
  std::filesystem::path from;    // A model to fine-tune. Its network, features and calibration stay.
  int folds = 0;
  Device device;
  Log log;
};

/// Trains and writes a model. Returns figures for the cross-validation, each validation file and the excluded projects.
std::vector<std::pair<std::string, Tally>> fit(const FitOptions& options);

}  // namespace tracevic::train
