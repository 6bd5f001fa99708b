#pragma once

#include <string>
#include <vector>

#include "history/commit_graph.h"
#include "history/path_log.h"

namespace tracevic::history {

/// What the index knows of one path: every commit in which it differs from the commit's first parent.
struct PathRecord {
  static constexpr int32_t kAbsent = -1;
  struct Version {
    git::ObjectId blob;
    uint8_t executable = 0;
  };

  std::vector<Version> versions;       // Distinct.
  std::vector<CommitNumber> commits;   // Rising.
  std::vector<int32_t> version_after;  // For each of `commits`; kAbsent where it deleted the file.

  static PathRecord parse(std::string_view record);
  std::string record() const;
};

/// Asks git for the records of these paths, as far as `tips` lead. `graph` must hold those commits.
std::vector<PathRecord> path_records_from_git(git::Repository& repository, const CommitGraph& graph,
                                              const std::vector<std::string>& tips, std::span<const std::string> paths);

/// Answers from a PathRecord what git would find by walking the commit graph. An *entry* is an index into the
/// record's commits. Entries for commits that `graph` does not yet hold are ignored.
class PathTimeline {
 public:
  PathTimeline(const CommitGraph& graph, const PathRecord& record);

  /// Empty if the commit has no such file.
  git::ObjectId blob_in(CommitNumber commit) const;
  PathLog log(CommitNumber commit) const;
  /// The deltas that tracing needs for the commits from `first` on, newest first.
  std::vector<DeltaKey> delta_keys(CommitNumber first) const;

 private:
  static constexpr int kNone = -1;

  /// The entry that gave the path the content that it has in `commit`; kNone if it has none.
  int source_in(CommitNumber commit) const;
  std::vector<int> parents_of(int entry) const;
  git::ObjectId blob_of(int entry) const;

  const CommitGraph& graph_;
  const PathRecord& record_;
  // The first-parent intervals, cut into pieces that have one nearest entry.
  std::vector<uint32_t> piece_starts_;
  std::vector<int> piece_entries_;
  std::vector<int> sources_;  // For each entry: itself, or for a merge the entry that it passes on.
};

}  // namespace tracevic::history
