#pragma once

// How cases divide among repositories.

#include <filesystem>
#include <vector>

#include "dataset/case_file.h"

namespace tracevic::dataset {

/// Throws Error unless `folder` is itself a repository or the top of a work tree. Git would go on to the folders above.
void check_is_repository(const std::filesystem::path& folder);

/// One of several jobs that share a case file.
struct Shard {
  size_t number = 1;  // From 1 to `count`.
  size_t count = 1;

  /// Reads "I/N". Throws Misuse otherwise.
  static Shard parse(std::string_view text);

  /// This shard's cases, in their order. Each repository goes whole to one shard: the largest first, each to the shard
  /// that has the fewest cases so far.
  std::vector<Case> select(std::vector<Case> cases) const;
};

}  // namespace tracevic::dataset
