#pragma once

// Which commits an answer takes as the inducing ones.

#include <optional>
#include <span>

#include "rank/ranking.h"
#include "releases/judge.h"
#include "releases/releases.h"

namespace tracevic {

struct Cause {
  std::vector<CommitPtr> commits;
  Source source = Source::kGiven;
  std::vector<std::string> notes;
};

/// The commits that the fix's `Fixes:` trailers name.
std::vector<ObjectId> trailers_of(Repository& repository, const std::vector<CommitPtr>& fix);

/// The `given` commits. Failing those, the trailers whose change the fix was made on, and failing those the ranking's
/// selection, with an older candidate where the selection would leave out releases that are likely to be affected.
/// `ancestry` must cover the given commits and the trailers.
std::optional<Cause> choose_cause(Repository& repository, const Ancestry& ancestry, Judge& judge,
                                  const Ranking& ranking, std::span<const ObjectId> given,
                                  std::span<const ObjectId> trailers);

}  // namespace tracevic
