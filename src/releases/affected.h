#pragma once

#include <functional>
#include <span>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic::releases {

/// Judges every tag and branch, for the inducing commits of `choose_cause`. Empty if nothing names one.
std::optional<Releases> find_releases(history::History& history, const rank::Ranking& ranking,
                                      std::span<const git::ObjectId> given = {});

struct Assessment {
  rank::Ranking ranking;  // Nothing is ranked in it unless the ranker was needed.
  Releases releases;
};

/// From a fix to its releases. `rank` is called only if no commit is `given` and no trailer names one. Throws Error if
/// it names none either.
Assessment assess(history::History& history, const change::Fix& fix, std::span<const git::ObjectId> given,
                  const std::function<rank::Ranking()>& rank);

}  // namespace tracevic::releases
