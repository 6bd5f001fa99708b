#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::dataset {

struct MineOptions {
  std::vector<git::ObjectId> tips;
  int64_t since = INT64_MIN;  // Commit times from `since` up to but not including `until`.
  int64_t until = INT64_MAX;
  bool any_language = false;
};

struct MinedFix {
  git::ObjectId fix;
  std::vector<git::ObjectId> inducing;
};

/// The fixes that the tips lead to, oldest first. A fix is no merge, changes an existing file in a known language, and
/// blames only its ancestors: in `Fixes:` trailers, or if it has none, in sentences (see change/causes.h).
std::vector<MinedFix> mine_fixes(history::History& history, const MineOptions& options);

}  // namespace tracevic::dataset
