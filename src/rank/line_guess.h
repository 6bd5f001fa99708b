#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "git/line_diff.h"

namespace tracevic {

/// For each of `lines`, which are in the new side of `hunk`, the old line that shares most letter pairs with it:
/// within the hunk and in order if possible, else anywhere. This is the idea of `git blame --ignore-rev`.
std::vector<std::optional<int>> guess_old_lines(std::span<const std::string_view> before,
                                                std::span<const std::string_view> after, const Hunk& hunk,
                                                std::span<const int> lines);

}  // namespace tracevic
