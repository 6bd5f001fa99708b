#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/commit_graph.h"
#include "history/path_log.h"

namespace tracevic::history {

/// What the index knows of one file or folder: every commit in which it differs from the commit's first parent.
struct PathRecord {
  struct Version {
    git::ObjectId id;  // Of a blob or a tree. Empty where the commit deleted it.
    bool executable = false;

    bool operator==(const Version&) const = default;
  };

  std::vector<CommitNumber> commits;  // Rising.
  std::vector<Version> versions;      // After each of those.

  static PathRecord parse(std::string_view record);
  std::string record() const;
};

/// Answers from a PathRecord what git would find by walking the commit graph. An *entry* is an index into the
/// record's commits. Entries for commits that `graph` does not yet hold are ignored.
class PathTimeline {
 public:
  PathTimeline(const CommitGraph& graph, const PathRecord& record);

  /// Empty if the commit has no such file.
  git::ObjectId blob_in(CommitNumber commit) const;
  PathLog log(CommitNumber commit) const;
  /// For a commit that lacks the file: the commit that last had it, as `git log -- PATH` would lead there. Empty if
  /// none did.
  git::ObjectId last_holder(CommitNumber commit) const;
  /// The deltas that tracing needs for the commits from `first` on, newest first.
  std::vector<DeltaKey> delta_keys(std::string_view path, CommitNumber first) const;

 private:
  static constexpr int kNone = -1;

  /// The newest entry among `commit` and its first parents; kNone if there is none.
  int nearest_to(CommitNumber commit) const;
  /// The entry that gave the path the content that it has in `commit`; kNone if it has none.
  int source_in(CommitNumber commit) const;
  std::vector<int> parents_of(int entry) const;
  const git::ObjectId& blob_of(int entry) const { return record_.versions[entry].id; }

  const CommitGraph& graph_;
  const PathRecord& record_;
  // The first-parent intervals, cut into pieces that have one nearest entry.
  std::vector<uint32_t> piece_starts_;
  std::vector<int> piece_entries_;
  std::vector<int> sources_;  // For each entry: itself, or for a merge the entry that it passes on.
};

}  // namespace tracevic::history
