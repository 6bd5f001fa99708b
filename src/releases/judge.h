#pragma once

#include <deque>
#include <map>
#include <vector>

#include "releases/trail.h"

namespace tracevic::releases {

/// Where the flaw and the fix are, given the inducing commits.
struct Judgement {
  std::vector<Trail> flaws;  // Any one of them makes a commit flawed.
  std::vector<Trail> fix;    // A commit needs all the parts to be fixed.
  BitSet affected;
  /// Copies of the fix that found its code on a branch which never had the flaw.
  std::vector<history::CommitNumber> unexplained;
};

/// Judges one fix, for one or more choices of its inducing commits. It must outlive its judgements.
class Judge {
 public:
  /// `ancestry` must cover the fix and all the inducing commits to come.
  Judge(history::History& history, const history::Ancestry& ancestry, const std::vector<git::CommitPtr>& fix);

  const Judgement& judge(const std::vector<git::CommitPtr>& inducing);

 private:
  Trail start_trail(Probe& probe);
  const Trail& flaw_of(const git::CommitPtr& commit);
  Judgement weigh(const std::vector<git::CommitPtr>& inducing);
  std::vector<history::CommitNumber> unexplained_by(std::span<const Trail> flaws) const;

  history::History& history_;
  const history::Ancestry& ancestry_;
  history::PathAtlas atlas_;
  Digests digests_;
  Lineage lineage_;
  std::deque<Probe> probes_;
  // The trails here are by history alone, so none depends on another.
  std::vector<Trail> fix_;
  std::map<git::ObjectId, Trail> flaws_;
  std::map<std::vector<git::ObjectId>, Judgement> judgements_;
};

}  // namespace tracevic::releases
