#pragma once

// This folder turns a fix's Sample into a score for each traced line and a probability for each candidate. input.h
// picks the features that a model reads, batches.h lays them out as matrices, and network.h is the network, written
// once over the operations of ops.h. Eigen runs it here, and LibTorch trains it in train/. model_file.h stores the
// weights, and graph_file.h stores labelled samples for training.
//
//   const Model model = Model::parse(default_model_bytes(), evidence::feature_names());
//   const Scores scores = model.score(sample, Kind::kVulnerability);

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/sample.h"

namespace tracevic::model {

/// What the fix repairs. Each kind has its own calibration.
enum class Kind { kVulnerability, kBug };

struct Scores {
  std::vector<float> lines;       // For each of Sample::lines, from 0 to 1.
  std::vector<float> candidates;  // For each of Sample::candidates, the probability that it is the inducing commit.
  float none = 1;                 // The probability that none of them is. With `candidates` it sums to 1.
};

/// A trained network. Copies share their weights, and any number of threads may score at once.
class Model {
 public:
  /// `expected` names the features of the samples to come. It may hold more than the model uses, in any order.
  /// Throws Error if the bytes are damaged or of a newer format, or if the model needs a feature that is not there.
  static Model parse(std::string_view safetensors_bytes, const evidence::FeatureNames& expected);
  static Model load(const std::filesystem::path& path, const evidence::FeatureNames& expected);

  Scores score(const evidence::Sample& sample, Kind kind) const;

  /// The file's checksum, as 16 hexadecimal digits.
  std::string identity() const;

 private:
  struct State;

  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// models/default.safetensors as it was at build time; empty if there was no such file.
std::string_view default_model_bytes();

}  // namespace tracevic::model
