#pragma once

// Which commits an answer takes as the inducing ones.

#include <optional>
#include <span>

#include "rank/ranking.h"
#include "releases/judge.h"
#include "releases/releases.h"

namespace tracevic::releases {

struct Cause {
  std::vector<git::CommitPtr> commits;
  Source source = Source::kGiven;
  std::vector<std::string> notes;
};

/// The commits that the fix's `Fixes:` trailers name.
std::vector<git::ObjectId> trailers_of(git::Repository& repository, const std::vector<git::CommitPtr>& fix);

/// The `given` commits. Failing those, the trailers whose change the fix was made on, and failing those the ranking's
/// selection, with an older candidate where the selection would leave out releases that are likely to be affected.
/// `ancestry` must cover the given commits and the trailers.
std::optional<Cause> choose_cause(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                                  const rank::Ranking& ranking, std::span<const git::ObjectId> given,
                                  std::span<const git::ObjectId> trailers);

}  // namespace tracevic::releases
