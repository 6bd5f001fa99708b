#pragma once

// Where the repositories of cases are, and how the cases divide among jobs.

#include <filesystem>
#include <vector>

#include "dataset/case_file.h"

namespace tracevic::dataset {

/// The folder of a case's repository. One that is known by its address may also be there under its last name alone, or
/// with ".git". If it is missing and `clones` is set, it is cloned. Throws Error unless the folder is itself a
/// repository or the top of a work tree, since git would go on to the folders above.
std::filesystem::path locate(const std::filesystem::path& repos, const Case& one, bool clones = false);

/// One of several jobs that share a case file.
struct Shard {
  size_t number = 1;  // From 1 to `count`.
  size_t count = 1;

  /// Reads "I/N". Throws Misuse otherwise.
  static Shard parse(std::string_view text);

  /// This shard's cases, in their order. Repositories are dealt out, the largest first, each to the shard that has the
  /// fewest cases so far. One with more than a shard's share is first cut into pieces, unless `keeps_whole` is set.
  std::vector<Case> select(std::vector<Case> cases, bool keeps_whole = false) const;
};

}  // namespace tracevic::dataset
