#pragma once

#include <deque>
#include <vector>

#include "releases/confirm.h"

namespace tracevic {

/// Where the flaw and the fix are, given the inducing commits.
struct Judgement {
  std::vector<Trail> flaws;  // Any one of them makes a commit flawed.
  std::vector<Trail> fix;    // A commit needs all the parts to be fixed.
  BitSet affected;
};

/// Judges one fix, for one or more choices of its inducing commits. It must outlive its judgements.
class Judge {
 public:
  /// `ancestry` must cover the fix and all the inducing commits to come.
  Judge(History& history, const Ancestry& ancestry, const std::vector<CommitPtr>& fix);

  Judgement judge(const std::vector<CommitPtr>& inducing);

 private:
  Trail start_trail(Probe& probe);
  Judgement weigh(const std::vector<Probe*>& flaws);

  History& history_;
  const Ancestry& ancestry_;
  PathAtlas atlas_;
  Lineage lineage_;
  std::deque<Probe> probes_;
  std::vector<Trail> fix_;  // By history alone, which does not depend on the inducing commits.
};

}  // namespace tracevic
