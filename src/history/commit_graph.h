#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "git/repository.h"

namespace tracevic::history {

using CommitNumber = uint32_t;

/// Commits with their parents and times, numbered so that parents come first. It holds all the ancestors of whatever
/// it holds, and adding commits changes no number.
class CommitGraph {
 public:
  CommitGraph() = default;
  explicit CommitGraph(std::string_view record);
  std::string record() const;

  /// Adds the commits that `tips` lead to.
  void extend(git::Repository& repository, std::span<const git::ObjectId> tips);
  /// Names this graph's commits with their numbers, which depend on how it grew. An empty graph's is 0.
  uint64_t stamp() const { return stamps_.back(); }
  /// Whether this is the graph with that stamp, or an extension of it.
  bool grew_from(uint64_t stamp) const;
  /// The commits with no child.
  std::vector<git::ObjectId> tips() const;

  CommitNumber size() const { return static_cast<CommitNumber>(times_.size()); }
  std::optional<CommitNumber> find(const git::ObjectId& id) const;
  git::ObjectId id(CommitNumber commit) const { return git::ObjectId::from_raw(raw_id(commit)); }
  int64_t time(CommitNumber commit) const { return times_[commit]; }
  std::span<const CommitNumber> parents(CommitNumber commit) const {
    return {parents_.data() + parent_starts_[commit], parents_.data() + parent_starts_[commit + 1]};
  }

  /// Empty for a root commit.
  git::ObjectId first_parent(CommitNumber commit) const {
    return parents(commit).empty() ? git::ObjectId() : id(parents(commit).front());
  }
  /// Known only for the commits that the last `extend` added, and empty for the others.
  git::ObjectId tree(CommitNumber commit) const {
    return size() - commit <= new_trees_.size() ? new_trees_[new_trees_.size() - (size() - commit)] : git::ObjectId();
  }

  /// First parents form a forest. A commit's interval holds the intervals of all that descend from it in that forest.
  struct Interval {
    uint32_t begin, end;
  };
  Interval interval(CommitNumber commit) const { return intervals_[commit]; }

 private:
  std::string_view raw_id(CommitNumber commit) const {
    return std::string_view(ids_).substr(commit * id_size_, id_size_);
  }
  void sort_ids(CommitNumber first_new);
  void number_intervals();

  size_t id_size_ = 0;
  std::string ids_;
  std::vector<uint32_t> parent_starts_{0};
  std::vector<CommitNumber> parents_;
  std::vector<int64_t> times_;
  std::vector<CommitNumber> by_id_;
  std::vector<uint64_t> stamps_{0};  // One for each size that it has had.
  std::vector<Interval> intervals_;
  std::vector<git::ObjectId> new_trees_;
};

}  // namespace tracevic::history
