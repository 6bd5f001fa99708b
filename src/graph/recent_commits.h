#pragma once

#include <vector>

#include "graph/fix.h"

namespace tracevic {

/// A commit made just before the fix. A change often breaks another file and is repaired at once, so these are
/// candidates wherever they changed the tree.
struct RecentCommit {
  ObjectId id;
  /// Its changes to the few files that are named most like the fix's, each as a history of that one revision.
  std::vector<FileHistory> changes;
};

/// Newest first, without merges.
std::vector<RecentCommit> read_recent_commits(History& history, const Fix& fix);

}  // namespace tracevic
