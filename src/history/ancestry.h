#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/bit_set.h"
#include "history/commit_graph.h"
#include "history/history.h"

namespace tracevic::history {

/// A tag or a branch.
struct Ref {
  std::string name;  // Without refs/tags/, refs/heads/ or refs/remotes/.
  git::ObjectId commit;
  bool is_tag = false;
};

/// A repository's tags and branches, and which commits descend from which. Every commit counts as its own ancestor.
/// Commit numbers depend on how the index grew, so whatever reaches the output is ordered by `comes_before`.
class Ancestry {
 public:
  /// Covers all that the refs and `also` lead to.
  Ancestry(History& history, std::vector<Ref> refs, std::span<const git::ObjectId> also);

  /// It may hold more than is covered.
  const CommitGraph& graph() const { return *graph_; }
  const std::vector<Ref>& refs() const { return refs_; }
  /// The commit of `refs()[ref]`.
  CommitNumber tip(size_t ref) const { return tips_[ref]; }
  /// Empty for a commit that is not covered, even if the index still knows it.
  std::optional<CommitNumber> find(const git::ObjectId& id) const;
  CommitNumber number(const git::ObjectId& id) const { return find(id).value(); }

  bool is_covered(CommitNumber commit) const { return holders_of_[commit] != kUncovered; }
  bool ref_holds(size_t ref, CommitNumber commit) const { return holders_[holders_of_[commit]][ref]; }
  BitSet ancestors(CommitNumber commit) const;
  BitSet ancestors(BitSet commits) const;
  /// The ancestors of a commit that its first parent lacks.
  BitSet brought_by(CommitNumber commit) const;
  BitSet descendants(CommitNumber commit) const;
  /// The names of the tags whose commits are in `some` and not in `others`.
  std::vector<std::string> tags_only_in(const BitSet& some, const BitSet& others) const;
  /// A total order in which parents come first.
  bool comes_before(CommitNumber a, CommitNumber b) const;
  /// Puts commits in that order and drops repeats.
  void sort(std::vector<CommitNumber>& commits) const;

 private:
  static constexpr uint32_t kUncovered = 0;

  void find_holders(std::span<const git::ObjectId> also);

  std::vector<Ref> refs_;
  std::shared_ptr<const CommitGraph> graph_;
  std::vector<CommitNumber> tips_;
  std::vector<uint32_t> depths_;
  std::vector<BitSet> holders_;       // Sets of refs. Long runs of commits share one.
  std::vector<uint32_t> holders_of_;  // For each commit, an index into those.
};

}  // namespace tracevic::history
