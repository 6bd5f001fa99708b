#include "rank/method.h"

#include <fmt/core.h>

namespace tracevic {
namespace {

/// If this takes all that were selected, the best one left is selected. Probabilities stay as they are.
void drop_commits_since(Ranking& ranking, int64_t reported) {
  const bool had_answer = !ranking.selected.empty();
  const size_t dropped = std::erase_if(ranking.commits, [&](const RankedCommit& ranked) {
    if (ranked.commit->author_time < reported) return false;
    std::erase(ranking.selected, ranked.commit->id);
    return true;
  });
  if (had_answer && ranking.selected.empty() && !ranking.commits.empty())
    ranking.selected.push_back(ranking.commits.front().commit->id);
  if (dropped > 0) ranking.notes.push_back(fmt::format("candidates dropped as newer than the issue: {}", dropped));
}

}  // namespace

Ranker::Ranker(Method method, const std::filesystem::path& model_file)
    : method_(method), model_(load_model(model_file)) {}

Ranking Ranker::rank(Session& session, History& history, std::span<const ObjectId> parts, const FindOptions& options,
                     std::optional<int64_t> reported) const {
  FindOptions uncut = options;
  if (reported) uncut.top = 0;
  Ranking ranking = find_inducing(session, history, *model_, parts, uncut);
  if (reported) drop_commits_since(ranking, *reported);
  if (options.top != 0 && ranking.commits.size() > options.top) ranking.commits.resize(options.top);
  return ranking;
}

}  // namespace tracevic
