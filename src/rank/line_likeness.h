#pragma once

// How the SZZ variants tell that one line continues another. They go by characters, where the Tracer goes by tokens.

#include <string>
#include <string_view>

namespace tracevic {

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

}  // namespace tracevic
