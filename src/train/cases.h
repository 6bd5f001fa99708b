#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "model/graph_file.h"
#include "model/input.h"

namespace tracevic::train {

/// An example as one model reads it.
struct Case {
  Case(const model::Example& example, const model::InputReader& reader);

  /// For each line, whether a link joins it to an inducing candidate.
  std::vector<bool> right_lines() const;

  /// For each of `candidates` and then for "none", whether it is a right answer.
  std::vector<bool> right_choices(const model::Index& candidates) const;

  std::string id, project;
  float age_days;
  model::Input input;
  std::vector<bool> inducing;  // For each of input.candidates.
  int inducing_commits;        // With those that the model is not shown. At least 1.
};

using Cases = std::vector<const Case*>;

struct NamedCases {
  std::string name;
  Cases cases;
};

/// Owns the cases of any number of graph files.
class CaseStore {
 public:
  explicit CaseStore(const ModelFile& model) : model_(model) {}

  Cases load(const std::vector<std::filesystem::path>& paths);

  /// Of all the files loaded so far.
  uint64_t checksum() const { return checksum_; }

 private:
  const ModelFile& model_;
  std::deque<Case> cases_;
  uint64_t checksum_ = 0;
};

std::vector<const model::Input*> inputs_of(std::span<const Case* const> cases);

/// Which of `folds` parts a case is in. It depends on the case's id alone, so experiments share their folds.
int fold_of(const Case& item, int folds);

}  // namespace tracevic::train
