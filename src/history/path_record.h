#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "history/commit_graph.h"
#include "history/delta.h"

namespace tracevic::history {

/// One commit that gave a path new content.
struct PathRevision {
  git::ObjectId commit;
  git::ObjectId blob;
  int64_t time = 0;
  bool is_merge = false;
  std::vector<int> parents;  // The revisions that it was made from; none if the commit created the file.
};

/// The revisions that led to a path's content in one commit, back to the file's creation. As in `git log -- PATH`, a
/// merge that takes the file unchanged from a parent is passed through, along the first such parent.
struct PathLog {
  std::vector<PathRevision> revisions;  // The newest is first. Empty if the commit has no such file.

  size_t bytes() const { return revisions.size() * (sizeof(PathRevision) + 32); }
};

/// Asks git, which walks the commit graph for this one path.
PathLog path_log_from_git(git::Repository& repository, const git::ObjectId& commit, std::string_view path);

/// Those of `revisions` that `head` leads to, each before its parents, in an order that depends only on the graph.
/// Repeated parents are dropped. `Item` has `parents`, and `target` gives the index that one of them holds.
template <class Item, class Target>
std::vector<Item> in_topological_order(std::vector<Item> revisions, int head, const Target& target) {
  constexpr int kUnseen = -1;
  std::vector<int> finished_at(revisions.size(), kUnseen);
  std::vector<int> order;
  std::vector<std::pair<int, size_t>> stack{{head, 0}};
  while (!stack.empty()) {
    auto& [current, next_parent] = stack.back();
    if (next_parent < revisions[current].parents.size()) {
      const int parent = target(revisions[current].parents[next_parent++]);
      if (finished_at[parent] == kUnseen) stack.emplace_back(parent, 0);
    } else {
      finished_at[current] = static_cast<int>(order.size());
      order.push_back(current);
      stack.pop_back();
    }
  }
  std::vector<Item> sorted;
  sorted.reserve(order.size());
  for (auto place = order.rbegin(); place != order.rend(); ++place) {
    auto& parents = sorted.emplace_back(std::move(revisions[*place])).parents;
    for (auto& parent : parents) target(parent) = static_cast<int>(order.size()) - 1 - finished_at[target(parent)];
    for (size_t i = parents.size(); i-- > 1;) {
      const auto repeats = [&](auto& earlier) { return target(earlier) == target(parents[i]); };
      if (std::any_of(parents.begin(), parents.begin() + i, repeats)) parents.erase(parents.begin() + i);
    }
  }
  return sorted;
}

inline PathLog make_path_log(std::vector<PathRevision> revisions, int head) {
  return {in_topological_order(std::move(revisions), head, [](int& parent) -> int& { return parent; })};
}

/// The delta that tracing needs between a revision and one that it was made from.
inline DeltaKey delta_key(const git::ObjectId& before, const git::ObjectId& after, std::string_view path,
                          bool is_merge) {
  return {before, after, path, !is_merge || !before};
}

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
  std::vector<DeltaKey> delta_keys(std::string_view path, CommitNumber first) const;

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
