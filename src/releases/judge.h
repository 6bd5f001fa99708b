#pragma once

// Decides two things for every commit: whether the flaw ever came into its line, and whether it is repaired there.
//
// The second does not depend on the inducing commit, so one more cause can only add affected commits. It is decided
// site by site, going forward through history: a site stays as it was in the parent until its code turns or a copy of
// the fix arrives. `Judge::repair_after` has the rules.

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "releases/copies.h"
#include "releases/releases.h"

namespace tracevic::releases {

/// Where a change is: after each event that adds it, up to one that takes it out.
class Spread {
 public:
  explicit Spread(size_t commits) : in_force_(commits, kNone) {}

  void record(const Event& event);
  void inherit(history::CommitNumber commit, history::CommitNumber parent) { in_force_[commit] = in_force_[parent]; }

  /// The event that explains why a commit has the change or no longer has it; null if it never had.
  const Event* cause(history::CommitNumber commit) const {
    return in_force_[commit] == kNone ? nullptr : &events_[in_force_[commit]];
  }
  bool holds(history::CommitNumber commit) const { return cause(commit) != nullptr && cause(commit)->adds; }
  const std::vector<Event>& events() const { return events_; }

 private:
  static constexpr int32_t kNone = -1;

  std::vector<Event> events_;
  std::vector<int32_t> in_force_;
};

class Judge {
 public:
  /// What has become of one site in a commit that has the flaw.
  enum class Repair : uint8_t {
    kOpen,
    kEarly,  // It looks fixed on the way to the fix, which counts only if all sites do.
    kFixed,
    kRemoved,
    kUnknown,
  };

  /// `ancestry` must cover the fix and all the inducing commits to come.
  Judge(history::History& history, const history::Ancestry& ancestry, const change::Fix& fix, const flaw::Flaw& flaw);

  /// The commits that have this inducing commit or a copy of it.
  const Spread& flawed_by(const git::CommitPtr& inducing);
  /// Those of other histories whose code has the flaw, or may have.
  const Spread& flawed_elsewhere() const { return elsewhere_; }

  /// The status that a commit has if the flaw ever came into its line: affected, fixed or unknown.
  Status status_if_flawed(history::CommitNumber commit) const { return outcomes_[commit]->status; }
  const std::vector<Repair>& repairs(history::CommitNumber commit) const { return outcomes_[commit]->repairs; }
  /// The commits at which that status changes. They add the fix unless they lead to "affected".
  const Spread& turns() const { return turns_; }
  /// The commits that the fix, or a copy of it, was made on while the code was vulnerable.
  std::vector<history::CommitNumber> repaired_bases() const;
  /// The commits that lead to the fix and at which a site became vulnerable, oldest first, each with that site.
  std::vector<std::pair<history::CommitNumber, const flaw::Site*>> onsets() const;

  CodeMap& code() { return code_; }

 private:
  struct Outcome {
    std::vector<Repair> repairs;  // For each site.
    Status status = Status::kAffected;

    auto operator<=>(const Outcome&) const = default;
  };

  /// What history proposes at one commit.
  struct Proposal {
    const Event* event = nullptr;  // A copy of the fix, or a revert, that arrives here.
    bool is_needed = false;        // The branch takes the fix later, so it still has the flaw.
  };

  Spread spread(std::vector<Event> events, const std::function<bool(history::CommitNumber)>& was_left_out) const;
  void judge_repairs();
  Repair repair_after(history::CommitNumber commit, size_t site, const Proposal& proposal);
  bool changes_site(history::CommitNumber commit, size_t site);
  bool is_same_at(size_t site, history::CommitNumber a, history::CommitNumber b);
  bool moves_repair(history::CommitNumber commit, size_t site);
  bool does_much_else(history::CommitNumber commit);
  bool only_deletes(history::CommitNumber commit);
  std::vector<history::DeltaPtr> code_deltas(history::CommitNumber commit);
  std::vector<size_t> sites_made_vulnerable(history::CommitNumber commit) const;
  std::vector<Event> copies_of(const git::CommitPtr& inducing);

  history::History& history_;
  const history::Ancestry& ancestry_;

  const flaw::Flaw& flaw_;
  change::Patch undoing_;  // What a revert of the fix does.
  CodeMap code_;
  CopyFinder finder_;
  std::vector<Spread> parts_;                  // For each part of the fix, as history proposes.
  std::vector<std::vector<size_t>> parts_at_;  // For each site, the parts that make its repair.
  std::map<git::ObjectId, BitSet> before_base_;
  BitSet before_fix_, after_fix_;
  std::set<Outcome> distinct_;
  std::vector<const Outcome*> outcomes_;
  Spread turns_, elsewhere_;
  std::map<git::ObjectId, Spread> flawed_;
};

}  // namespace tracevic::releases
