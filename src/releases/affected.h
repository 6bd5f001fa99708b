#pragma once

#include <span>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic {

/// The ancestors of the fix that its `Fixes:` trailers name. If there are any, the ranker is not needed.
std::vector<ObjectId> valid_trailers(Repository& repository, const std::vector<CommitPtr>& fix);

/// Judges every tag and branch. The inducing commits are those `given`, else the valid trailers, else the ranking's
/// selection. Empty if none of them names a commit.
std::optional<Releases> find_releases(History& history, const Ranking& ranking, std::span<const ObjectId> given = {});

}  // namespace tracevic
