#pragma once

// How the SZZ variants tell that one line continues another. They go by characters, where the Tracer goes by tokens.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "git/line_diff.h"

namespace tracevic::baselines {

/// Longer lines are compared by their starts.
constexpr size_t kLongestComparedLine = 1024;

/// `text` with no white space but its newlines.
std::string without_space(std::string_view text);

/// Levenshtein's ratio, from 0 to 1: the share of both texts that their longest common subsequence covers.
double edit_ratio(std::string_view a, std::string_view b);

/// The number of letters and digits.
int weight_of(std::string_view text);

/// Consecutive lines that two texts share.
struct SharedRun {
  int old_start = 0;
  int new_start = 0;
  int count = 0;
  int weight = 0;
};

/// The weightiest run that a diff of the two texts leaves alone, which is how `git blame -M` finds moved lines.
SharedRun weightiest_shared_run(std::string_view before, std::string_view after);

/// For each of `lines`, which are in the new side of `hunk`, the old line that shares most letter pairs with it:
/// within the hunk and in order if possible, else anywhere. This is the idea of `git blame --ignore-rev`.
std::vector<std::optional<int>> guess_old_lines(std::span<const std::string_view> before,
                                                std::span<const std::string_view> after, const git::Hunk& hunk,
                                                std::span<const int> lines);

}  // namespace tracevic::baselines
