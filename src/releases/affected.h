#pragma once

#include <span>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic {

/// Judges every tag and branch, for the inducing commits of `choose_cause`. Empty if nothing names one.
std::optional<Releases> find_releases(History& history, const Ranking& ranking, std::span<const ObjectId> given = {});

}  // namespace tracevic
