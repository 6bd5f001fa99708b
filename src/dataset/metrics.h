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

/// The counts behind the figures: of one case, or summed over several. It holds nothing but doubles.
struct CaseTally {
  static constexpr std::array<size_t, 4> kHitDepths{1, 3, 10, SIZE_MAX};
  static constexpr size_t kCutoffs = 3;
  static constexpr size_t kCalibrationBins = 5;

  /// Predicted items against true ones. `right` and `found` differ only for lines, of which several can lead to one
  /// commit and one to several.
  struct Match {
    double predicted = 0, right = 0, truths = 0, found = 0;
  };

  double cases = 0, answered = 0;
  std::array<double, kHitDepths.size()> hits{};
  std::array<Match, kCutoffs> top{};
  Match selected;

  double with_lines = 0;
  std::array<double, kCutoffs> line_hits{};
  std::array<Match, kCutoffs> top_lines{};

  double with_probability = 0, sure = 0, sure_and_right = 0;
  std::array<double, kCalibrationBins> overconfidence{};

  double with_releases = 0, release_cases = 0, exact_releases = 0;
  Match releases;

  CaseTally& operator+=(const CaseTally& other);
};

CaseTally tally_case(const Case& one, const Answer& answer, const EvalOptions& options);

}  // namespace tracevic::dataset
