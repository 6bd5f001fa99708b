#pragma once

#include <filesystem>
#include <functional>

#include "train/objective.h"

namespace tracevic::train {

/// Takes one line of progress.
using Log = std::function<void(const std::string&)>;

struct TrainerOptions {
  Device device;
  std::filesystem::path checkpoint;  // Written after each epoch and left in place. Empty: none.
  uint64_t fingerprint = 0;          // Of the settings, the data and the start. Only a checkpoint with it is resumed.
  Log log;
};

/// Trains the line ranker and then the commit rankers. On one CPU with one number of threads, the result is the same
/// whether or not it was resumed.
model::ModelFile train(model::ModelFile start, const Settings& settings, const TrainingData& data,
                       const TrainerOptions& options);

}  // namespace tracevic::train
