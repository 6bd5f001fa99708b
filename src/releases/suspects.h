#pragma once

#include "change/markers.h"
#include "releases/probe.h"

namespace tracevic::releases {

/// A commit that may copy a change or undo it.
struct Suspect {
  history::CommitNumber number;
  git::CommitPtr commit;
  change::Markers markers;
  std::string id, subject;
  std::vector<history::DeltaKey> changes;  // To the files that matter. Their text is read again if it is needed.
  size_t bytes = 0;                        // Of that text.

  /// Whether one of `ids` is its own, or the one that it was copied from.
  bool is_among(const std::vector<std::string>& ids) const;
  bool has_authorship_of(const Suspect& other) const;
  /// One subject holds the other, as when a backport gains a prefix, or both messages cite one CVE.
  bool shares_a_topic_with(const Suspect& other) const;
};

/// How far a time is from when a commit was written or committed, whichever is nearer.
int64_t distance_in_time(int64_t time, const git::Commit& commit);

/// The probe's commit, the commits on any tag or branch that change one of its paths, and those of about its age on
/// other branches whose message or authorship points to it. Oldest first.
std::vector<Suspect> gather_suspects(history::History& history, const history::Ancestry& ancestry,
                                     const history::PathAtlas& atlas, const Probe& probe);

}  // namespace tracevic::releases
