#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "model/graph_file.h"
#include "model/input.h"
#include "model/model.h"
#include "model/model_file.h"
#include "model/random.h"
#include "train/settings.h"

namespace tracevic::train {

/// An example as one model reads it.
struct Case {
  Case(const model::Example& example, const model::InputReader& reader);

  /// For each line, whether a link joins it to an inducing candidate. If that holds for a line at the fix, then the
  /// same commit's lines elsewhere are only bystanders, and are not right.
  std::vector<bool> right_lines() const;

  /// For each of `candidates` and then for "none", whether it is a right answer.
  std::vector<bool> right_choices(const model::Index& candidates) const;

  std::string id, project;
  model::Kind kind;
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
  explicit CaseStore(const model::ModelFile& model) : model_(model) {}

  Cases load(const std::vector<std::filesystem::path>& paths);

  /// Of all the files loaded so far.
  uint64_t checksum() const { return checksum_; }

 private:
  const model::ModelFile& model_;
  std::deque<Case> cases_;
  uint64_t checksum_ = 0;
};

std::vector<const model::Input*> inputs_of(std::span<const Case* const> cases);

/// Which of `folds` parts a case is in. It depends on the case's id alone, so experiments share their folds.
int fold_of(const Case& item, int folds);

/// One epoch's cases, as indices in random order. Their number is the same in every epoch.
model::Index draw_epoch(const Cases& cases, const Settings::Sampling& sampling, model::Random& random);

/// Grows from 1 for a new flaw to `old_weight` for one of `old_days` or more.
float case_weight(const Case& item, const Settings::Sampling& sampling);

/// Leaves each token out with probability `rate`.
model::Texts drop_tokens(const model::Texts& texts, float rate, model::Random& random);

}  // namespace tracevic::train
