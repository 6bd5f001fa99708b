#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace tracevic::train {

/// Sums up rankings. Precision and recall are micro-averaged, as the paper counts.
class Tally {
 public:
  /// One probability and one truth for each candidate, then for "none", which is never ranked. `inducing_commits`
  /// counts those that are no candidate too.
  void add(std::span<const float> probabilities, const std::vector<bool>& right, int inducing_commits);

  int cases() const { return cases_; }

  /// The share of cases with an inducing commit in the first `depth` places, from 1 to 3.
  double hit_rate(int depth) const;

  /// How far the first candidate's probability lies from its rate of being right, over five bins.
  double calibration_error() const;

  /// One object with every figure.
  std::string json() const;

 private:
  struct Depth {
    int hit_cases = 0, hits = 0, named = 0;
  };

  int cases_ = 0, answered_ = 0, inducing_commits_ = 0;
  std::array<Depth, 3> depths_;
  std::array<double, 5> overconfidence_{};
};

/// An object with a member for each tally.
std::string tallies_to_json(const std::vector<std::pair<std::string, Tally>>& tallies);

}  // namespace tracevic::train
