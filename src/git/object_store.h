#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "git/commit_table.h"
#include "git/packs.h"
#include "git/repository.h"

namespace tracevic::git {

/// Gives a repository's objects as git shows them: from the packs where it can, and otherwise through `git cat-file`.
/// It fetches nothing. Any thread may use it.
class ObjectStore {
 public:
  explicit ObjectStore(const Layout& layout);

  /// The commit that git takes a revision for.
  std::optional<ObjectId> look_up(std::string_view revision);
  bool is_packed(const ObjectId& id) const { return packs_.contains(id); }
  /// A few commits that are spread over the history, and no newer than `newest`.
  std::vector<ObjectId> commits_before(const ObjectId& newest);

  BlobPtr blob(const ObjectId& id) { return read(id, kLargestFile); }
  /// These throw if an object cannot be read. A commit has the parents that grafts or a shallow clone leave it.
  Commit commit(const ObjectId& id);
  CommitLinks links(const ObjectId& id);
  Tree tree(const ObjectId& id);
  /// The stored bytes of a commit or a tree.
  BlobPtr require(std::string_view kind, const ObjectId& id);

 private:
  struct Reply {
    ObjectId id;
    BlobPtr content;
  };

  PackedObjectPtr read_packed(const ObjectId& id) const;
  /// Null if the object is missing or larger than `largest`.
  BlobPtr read(const ObjectId& id, size_t largest);
  Reply ask_git(std::string_view name, size_t largest);

  const Layout& layout_;
  Packs packs_;
  std::optional<CommitTable> commit_table_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GitProcess>> idle_;  // Of `git cat-file`. There is one for each thread that needed one.
};

/// Compares trees for one thread. Going back through history, one pair's older tree is mostly the next pair's newer, so
/// it is kept.
class TreeComparer {
 public:
  explicit TreeComparer(ObjectStore& objects) : objects_(objects) {}

  /// As `compare_trees`. An empty id stands for an empty tree.
  void compare(const ObjectId& before, const ObjectId& after, const std::function<void(Change)>& receive);

 private:
  ObjectStore& objects_;
  ObjectId kept_id_;
  BlobPtr kept_;
};

}  // namespace tracevic::git
