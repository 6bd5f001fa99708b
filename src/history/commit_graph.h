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

  /// Adds the commits that `tips` lead to. Tips are revisions or options of `git rev-list`, such as "--tags".
  void extend(const git::Repository& repository, const std::vector<std::string>& tips);

  CommitNumber size() const { return static_cast<CommitNumber>(times_.size()); }
  std::optional<CommitNumber> find(const git::ObjectId& id) const;
  git::ObjectId id(CommitNumber commit) const { return git::ObjectId::from_raw(raw_id(commit)); }
  int64_t time(CommitNumber commit) const { return times_[commit]; }
  std::span<const CommitNumber> parents(CommitNumber commit) const {
    return {parents_.data() + parent_starts_[commit], parents_.data() + parent_starts_[commit + 1]};
  }

  git::Comparison against_first_parent(CommitNumber commit) const {
    return {id(commit), parents(commit).empty() ? git::ObjectId() : id(parents(commit).front())};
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
  std::string exclude_known() const;
  void number_intervals();

  size_t id_size_ = 0;
  std::string ids_;
  std::vector<uint32_t> parent_starts_{0};
  std::vector<CommitNumber> parents_;
  std::vector<int64_t> times_;
  std::vector<CommitNumber> by_id_;
  std::vector<Interval> intervals_;
};

}  // namespace tracevic::history
