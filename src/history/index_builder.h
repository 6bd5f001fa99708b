#pragma once

#include <functional>
#include <string>
#include <vector>

#include "history/commit_graph.h"
#include "history/index_file.h"

namespace tracevic::history {

/// Told how far a long job has come. It is called from one thread at a time.
using Progress = std::function<void(std::string_view stage, size_t done, size_t total)>;

struct IndexOptions {
  /// The paths whose deltas are stored. Others are diffed when needed.
  std::function<bool(std::string_view)> stores_deltas;
  Progress progress;
};

/// Adds to `file`, in one transaction, the commits that `tips` lead to and that `graph` lacks, and returns the graph
/// with them. `graph` must be the one that `file` holds.
CommitGraph add_to_index(IndexFile& file, git::Repository& repository, CommitGraph graph,
                         const std::vector<std::string>& tips, const IndexOptions& options);

}  // namespace tracevic::history
