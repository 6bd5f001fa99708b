#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "git/id_table.h"

namespace tracevic::git {

/// What a walk of history needs of a commit.
struct CommitLinks {
  ObjectId tree;
  std::vector<ObjectId> parents;
  int64_t time = 0;
};

/// Reads git's commit-graph files, which `git gc` writes, so that a walk need not unpack the commits that they list.
/// `man gitformat-commit-graph` gives the bytes. Any thread may use it.
class CommitTable {
 public:
  /// It is empty if there are no such files, or if they are not as expected.
  explicit CommitTable(const std::filesystem::path& objects_folder);

  /// As stored in the commit, whatever grafts say. Nothing if it is not listed.
  std::optional<CommitLinks> find(const ObjectId& id) const;

 private:
  /// One file. In a chain of them, commits are numbered on from one to the next.
  struct Layer {
    MappedFile file;
    size_t id_size = 0;
    std::string_view counts, ids, commits, more_parents;
  };

  void add_layer(const std::filesystem::path& path);
  CommitLinks read(const Layer& layer, size_t place) const;
  ObjectId id_at(size_t number) const;

  std::vector<Layer> layers_;
};

}  // namespace tracevic::git
