#include "releases/assess.h"

#include "base/error.h"
#include "rank/find.h"

namespace tracevic {

Assessment assess(History& history, std::span<const ObjectId> parts, std::span<const ObjectId> given,
                  const std::function<Ranking()>& rank) {
  Ranking ranking = start_ranking(history.repository(), parts);
  std::optional<Releases> releases = find_releases(history, ranking, given);
  if (!releases) {
    ranking = rank();
    releases = find_releases(history, ranking, given);
  }
  if (!releases) {
    throw Error("no inducing commit can be named" + (ranking.notes.empty() ? "" : ": " + ranking.notes.front()),
                "give one with --introduced");
  }
  return {std::move(ranking), std::move(*releases)};
}

}  // namespace tracevic
