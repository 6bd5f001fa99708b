#pragma once

// Git's objects as values, and the parsers of their stored forms.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "git/object_id.h"

namespace tracevic::git {

/// Texts are converted to UTF-8 if the commit declares its encoding. Otherwise they are the stored bytes.
struct Commit {
  ObjectId id;
  ObjectId tree;
  std::vector<ObjectId> parents;
  std::string author_name;
  std::string author_email;
  int64_t author_time = 0;
  int author_zone = 0;  // Minutes east of UTC.
  int64_t commit_time = 0;
  std::string message;  // Its first 256 KiB.

  /// The first paragraph on one line, as git's %s.
  std::string subject() const;
  /// The author date in ISO 8601, as git's %aI.
  std::string date() const;
  ObjectId first_parent() const { return parents.empty() ? ObjectId() : parents.front(); }
  size_t bytes() const { return sizeof(Commit) + message.size() + author_name.size() + author_email.size(); }
};
using CommitPtr = std::shared_ptr<const Commit>;

Commit parse_commit(const ObjectId& id, std::string_view stored);

struct TreeEntry {
  std::string name;
  ObjectId id;
  bool is_folder = false;
};

/// The folders and regular files of a tree. Symbolic links and submodules hold no lines and are left out.
struct Tree {
  std::vector<TreeEntry> entries;

  const TreeEntry* find(std::string_view name) const;
  /// A huge folder counts as less than its size, so that it fits in the cache and is not read for each of its files.
  size_t bytes() const { return std::min<size_t>(entries.size() * (sizeof(TreeEntry) + 16), 4U << 20U); }
};

Tree parse_tree(std::string_view stored, size_t id_size);

/// How a commit changed one regular file. An empty id means that no regular file had that path.
struct Change {
  std::string path;
  ObjectId before;
  ObjectId after;
  bool executable = false;  // After the change.

  bool operator==(const Change&) const = default;
};

/// Calls `receive` for each regular file and each folder that differs between two stored trees, in git's order. The
/// change's path is the entry's name, followed by a slash for a folder.
void compare_trees(std::string_view before, std::string_view after, size_t id_size,
                   const std::function<void(Change)>& receive);

/// The decimal number that `text` starts with, or 0.
int64_t leading_number(std::string_view text);
/// Seconds since 1970, limited to the years 1970 to 9999.
int64_t commit_time_in(std::string_view text);

}  // namespace tracevic::git
