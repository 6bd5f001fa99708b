#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "base/cache.h"
#include "history/index_file.h"

namespace tracevic::history {

/// A read-only view of a repository's index as it was when opened. It holds only facts about commits and blobs, named
/// by their ids, so it can be incomplete but never stale. Any thread may use it. Damage is thrown as DamagedData.
class Index {
 public:
  /// Where the index of `repository` lives.
  static std::filesystem::path location(const std::filesystem::path& cache_dir, const git::Repository& repository);

  static std::shared_ptr<Index> open(const std::filesystem::path& path, const git::Repository& repository);
  /// Brings the index at `path` up to all branches and tags and `also`, waiting for any other process that is doing
  /// so. One that is absent, damaged or of another format is built anew, as is any if `afresh`.
  static std::shared_ptr<Index> update(const std::filesystem::path& path, git::Repository& repository,
                                       const git::ObjectId& also, const IndexOptions& options, bool afresh = false);
  /// An index with no deltas that lasts only as long as this program.
  static std::shared_ptr<Index> in_memory(git::Repository& repository, const git::ObjectId& also);

  Index(std::unique_ptr<IndexFile> file, CommitGraph graph) : file_(std::move(file)), graph_(std::move(graph)) {}

  const CommitGraph& graph() const { return graph_; }
  /// Some commit must have a file at `path`.
  PathRecord path_record(std::string_view path);
  /// For a commit that is no merge.
  std::vector<git::Change> changes(CommitNumber commit);
  /// Each delta's record, or an empty string where the index has none.
  std::vector<std::string> delta_records(std::span<const DeltaKey> keys);

 private:
  std::mutex mutex_;  // Guards file_.
  std::unique_ptr<IndexFile> file_;
  CommitGraph graph_;
  Cache<Chunk> chunks_{4U << 20U};
};

}  // namespace tracevic::history
