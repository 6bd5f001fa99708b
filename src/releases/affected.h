#pragma once

#include <span>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic::releases {

/// Judges every tag and branch, for the inducing commits of `choose_cause`. Empty if nothing names one.
std::optional<Releases> find_releases(history::History& history, const rank::Ranking& ranking,
                                      std::span<const git::ObjectId> given = {});

}  // namespace tracevic::releases
