#pragma once

#include <deque>
#include <map>
#include <vector>

#include "releases/trail.h"

namespace tracevic {

/// Where the flaw and the fix are, given the inducing commits.
struct Judgement {
  std::vector<Trail> flaws;  // Any one of them makes a commit flawed.
  std::vector<Trail> fix;    // A commit needs all the parts to be fixed.
  BitSet affected;
  /// Copies of the fix that found its code on a branch which never had the flaw.
  std::vector<CommitNumber> unexplained;
};

/// Judges one fix, for one or more choices of its inducing commits. It must outlive its judgements.
class Judge {
 public:
  /// `ancestry` must cover the fix and all the inducing commits to come.
  Judge(History& history, const Ancestry& ancestry, const std::vector<CommitPtr>& fix);

  const Judgement& judge(const std::vector<CommitPtr>& inducing);

 private:
  Trail start_trail(Probe& probe);
  const Trail& flaw_of(const CommitPtr& commit);
  Judgement weigh(const std::vector<CommitPtr>& inducing);
  std::vector<CommitNumber> unexplained_by(std::span<const Trail> flaws) const;

  History& history_;
  const Ancestry& ancestry_;
  PathAtlas atlas_;
  Digests digests_;
  Lineage lineage_;
  std::deque<Probe> probes_;
  // The trails here are by history alone, so none depends on another.
  std::vector<Trail> fix_;
  std::map<ObjectId, Trail> flaws_;
  std::map<std::vector<ObjectId>, Judgement> judgements_;
};

}  // namespace tracevic
