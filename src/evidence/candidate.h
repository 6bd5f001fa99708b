#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "evidence/traced_line.h"

namespace tracevic::evidence {

/// A commit's part in the chains of the lines that have one role, as shares of those lines' weight.
struct RoleShares {
  float last = 0;     // It made the newest real change.
  float origin = 0;   // It wrote the line, which is certainly no older.
  float earlier = 0;  // It changed or wrote what may be a forerunner of the line.
  float edited = 0;   // It changed the line after the origin.
  float carried = 0;  // It only moved or reformatted the line.
  float born = 0;     // It brought in the line's tokens, weighted by what they mean to the fix.
};

/// What a commit did to the number of uses of the terms that the fix uses in one way. Rare terms count most.
struct TermShares {
  float raised = 0;     // Its share of all the uses that were ever added.
  float first = 0;      // It added the first use.
  float newest = 0;     // It added the newest use.
  float lowered = 0;    // Its share of all the uses that were ever removed.
  float touched = 0;    // It changed lines that hold them.
  float best = 0;       // `raised` for the one term where that says most.
  float existed = 0;    // The first use is older than it.
  float completes = 0;  // 1 if it added the first use of the name that came last.
  float unborn = 0;     // The number of these names that were first used after it.
  float local = 0;      // It brought the term into the changed definitions.
};

/// A commit that may be the inducing commit, and the evidence on it.
struct Candidate {
  /// One of its revisions in a history that was opened.
  struct Touch {
    const history::FileHistory* file;
    int revision;
    bool in_changed_file;

    const history::Revision& at() const { return file->revisions[revision]; }
    const std::string& path() const { return file->path_of(revision); }
  };
  struct ChainStep {
    int line;  // An index into Evidence::lines.
    int step;
  };

  git::ObjectId id;
  int64_t time = 0;
  std::vector<Touch> touches;
  std::vector<ChainStep> steps;

  std::array<RoleShares, kRoles> roles{};
  std::array<TermShares, kTermUseNames.size()> terms{};
  float wrote_dropped = 0;   // The share of the tokens that the fix takes out of lines which it brought in.
  float edited_dropped = 0;  // The part of that which it brought into lines that already stood, other than by renaming.
  float took_restored = 0;   // The share of the tokens that the fix puts into lines which it had taken out of them.
  float reverted_lines = 0;  // The share of deleted lines that the fix returns to their text before it.
  float mirrored = 0;        // How nearly the fix's hunks are the reverse of its hunks at the same places.
  float put_back = 0;        // The share of the tokens that the fix adds which it had taken out at the same places.
  float hunks_written = 0;   // The share of the fix's hunks with a key line that it wrote or changed.
  float removed_added = 0;   // The share of the fix's added code that it had removed.
  float wrote_added = 0;     // The share of the fix's added code that it also added, somewhere.
  float wrote_removed = 0;   // The share of the fix's removed code that it added, somewhere.
  float cut_beside = 0;      // It removed code right beside a key line.
  float cut_inside = 0;      // It removed code inside a changed definition.
  float cut_likeness = 0;    // How much such code resembles what the fix adds.
  float cut_terms = 0;       // How relevant the terms are that such code held.
  float added_beside = 0;    // It added code right beside a key line.

  float recency = 0;  // 1 for the commit just before the fix, 1/2 for the one before that, and 0 if it is not recent.

  /// Known only for the shortlist.
  struct Details;
  std::shared_ptr<const Details> details;

  /// From 0 to 1: how plainly the fix undoes what it did to code that already stood.
  float undone() const { return std::max({mirrored, put_back, took_restored, reverted_lines, edited_dropped}); }

  RoleShares& role(Role which) { return roles[static_cast<size_t>(which)]; }
  const RoleShares& role(Role which) const { return roles[static_cast<size_t>(which)]; }
  const TermShares& term(TermUse use) const { return terms[static_cast<size_t>(use)]; }
};

/// The candidates by commit, in the order first asked for.
class CandidateTable {
 public:
  Candidate& operator[](const history::Revision& revision) {
    const auto [place, is_new] = places_.try_emplace(revision.commit, candidates_.size());
    if (is_new) candidates_.push_back({revision.commit, revision.time});
    return candidates_[place->second];
  }
  std::vector<Candidate>& all() { return candidates_; }

 private:
  std::vector<Candidate> candidates_;
  std::unordered_map<git::ObjectId, size_t> places_;
};

}  // namespace tracevic::evidence
