#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "git/object_id.h"

namespace tracevic::git {

/// Where a repository is, and what kind of clone.
struct Layout {
  /// Of the repository that holds `path`. Throws if there is none, or if git is missing or too old.
  static Layout discover(const std::filesystem::path& path);

  /// `arguments` behind the options that point git at this repository and keep it from running configured programs.
  std::vector<std::string> command(std::vector<std::string> arguments) const;

  std::filesystem::path git_dir;
  std::filesystem::path common_dir;
  std::unordered_set<ObjectId> cut_off;
  std::unordered_map<ObjectId, std::vector<ObjectId>> grafts;  // The parents that git shows in place of the stored.
  uint64_t fingerprint = 0;                                    // Of the cut, the grafts and the replace refs.
  std::vector<std::string> promisors;  // The remotes that a partial clone gets its missing objects from.
  std::string tree_filter;             // Such as "tree:0", if it was cloned without some trees.
};

/// Whether git takes the value of a setting or a variable for true.
bool is_git_true(std::string_view value);

}  // namespace tracevic::git
