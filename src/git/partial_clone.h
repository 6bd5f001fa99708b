#pragma once

#include <mutex>
#include <span>
#include <unordered_set>
#include <vector>

#include "git/layout.h"

namespace tracevic::git {

/// Gets the objects that a partial clone lacks, many in one fetch. Left to itself, git makes a connection for each
/// object as it is read, and runs whatever program the clone's settings name for it. Any thread may use this.
class PartialClone {
 public:
  /// Fetches the trees that the clone lacks, because every walk of history needs them.
  explicit PartialClone(const Layout& layout);

  /// Fetches the trees that the history of one more revision needs.
  void fetch_trees(const std::string& revision);
  /// Those of `ids` that the clone lacks, each once. Nothing is fetched.
  std::vector<ObjectId> lacking(std::span<const ObjectId> ids);
  /// If the clone lacks any of `needed`, fetches them with those of `likely` that it lacks. Throws if no remote can.
  void fetch(std::span<const ObjectId> needed, std::span<const ObjectId> likely = {});

 private:
  void download(std::vector<ObjectId> ids);

  const Layout& layout_;
  std::mutex fetching_;  // One fetch at a time, so that no object is fetched twice.
  std::mutex mutex_;     // Guards present_.
  std::unordered_set<ObjectId> present_;
};

}  // namespace tracevic::git
