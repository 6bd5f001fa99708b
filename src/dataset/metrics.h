#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "dataset/answers.h"
#include "dataset/case_file.h"

namespace tracevic::dataset {

/// A number that sums up many cases. Its name is a path such as "top1/f1".
struct Figure {
  std::string name;
  double value = 0;
  bool is_count = false;
  std::optional<std::array<double, 2>> interval;  // 95%, by resampling the cases.
};

/// For each repository, the tags that the labels cover.
using KnownTags = std::map<std::string, std::set<std::string>>;

struct EvalOptions {
  bool counts_rejected = false;
  std::optional<KnownTags> known_tags;  // Without it, every tag is judged.
  int resamples = 1000;
  uint64_t seed = 1;
};

/// Micro-averages over `cases`, whose labels must be commit ids. A case with no answer is a miss. Figures that the
/// answers give no ground for are left out. For one seed, every set of answers is resampled alike.
std::vector<Figure> evaluate(std::span<const Case* const> cases, const Answers& answers, const EvalOptions& options);

}  // namespace tracevic::dataset
