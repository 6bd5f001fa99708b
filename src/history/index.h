#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "history/chunks.h"
#include "history/history.h"
#include "history/path_index.h"

namespace tracevic::history {

/// What is known of one repository's history. Each fact is worked out when it is first asked for, and then kept in a
/// file in the cache. The facts are about commits and blobs, named by their ids, so the index can be incomplete but
/// never stale. Any thread may use it.
class Index {
 public:
  Index(git::Repository& repository, SharedHistory& shared);

  PathIndex& paths() { return paths_; }
  std::vector<git::Change> changes(const git::Commit& commit, const git::ObjectId& parent);
  /// Calls `receive` with each key's place and its delta's record, from any thread.
  void read_deltas(std::span<const DeltaKey> keys, const std::function<void(size_t, std::string)>& receive);

  /// The commits of all branches and tags, and HEAD.
  std::vector<git::ObjectId> all_tips() const;
  /// Works out and saves all that queries about those commits' ancestors are likely to need: every path's record, what
  /// each commit changed, and the deltas of files in known languages. Throws if it cannot be saved. Returns the number
  /// of commits.
  size_t fill();
  /// Starts the graph again if it holds a commit that git has since pruned.
  void forget_pruned_commits();
  void save();
  const std::filesystem::path& path() const { return file_.path(); }

 private:
  class Filler;

  static RecordKey key_of(const git::ObjectId& commit, int64_t time, const git::ObjectId& parent);
  static std::vector<RecordKey> keys_of(std::span<const DeltaKey> keys);
  std::vector<git::Change> add_changes(ChunkWriter& writer, const git::ObjectId& commit, int64_t time,
                                       const git::ObjectId& parent);
  ChunkWriter changes_writer();
  void add_deltas(std::span<const DeltaKey> keys, const std::function<void(size_t, std::string)>& receive);

  git::Repository& repository_;
  SharedHistory& shared_;
  IndexFile file_;
  PathIndex paths_;
  Chunks chunks_;
};

/// The stored form of the files that a commit changed.
std::string changes_record(const std::vector<git::Change>& changes);
std::vector<git::Change> parse_changes(std::string_view record);

}  // namespace tracevic::history
