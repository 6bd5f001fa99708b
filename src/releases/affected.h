#pragma once

// This folder says which tags and branches have a flaw. History proposes, and the code has the last word on "fixed".
//
// code_map.h gives the state of each site at every commit. copies.h finds the commits that claim or seem to be
// backports and reverts. judge.h joins the two into "did the flaw come in here?" and "is it repaired here?", and
// cause.h chooses the inducing commits. `find_releases` runs them in that order, and ranges.h puts the answer as
// ranges.
//
//   const Releases releases = *find_releases(history, {fix, flaw, {&inducing, 1}});
//   for (const Verdict& tag : releases.tags) show(tag.name, tag.status, tag.reason);

#include <functional>
#include <optional>
#include <span>

#include "flaw/flaw.h"
#include "rank/ranking.h"
#include "releases/releases.h"
#include "releases/tags.h"

namespace tracevic::releases {

struct Question {
  const change::Fix& fix;
  const flaw::Flaw& flaw;
  std::span<const git::ObjectId> given;  // The inducing commits, if the user knows them.
  /// Called only if no commit is given and trailers do not explain the whole fix. The ranking must outlive the call.
  std::function<const rank::Ranking&()> rank;
  RefChoice refs{};
};

/// Judges every tag and branch. Empty if nothing names an inducing commit.
std::optional<Releases> find_releases(history::History& history, const Question& question);

}  // namespace tracevic::releases
