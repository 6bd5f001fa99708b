#include "baselines/method.h"

#include <fmt/core.h>

#include "base/error.h"
#include "baselines/szz.h"

namespace tracevic::baselines {
namespace {

constexpr size_t kBlamedLines = 3;

SzzPolicy policy_of(Method method) {
  using enum SzzPolicy::Skips;
  using enum SzzPolicy::Picks;
  switch (method) {
    case Method::kAgSzz:
      return {LineChoice::kDeletedCode, BlameDepth::kPastSpace, kLarge};
    case Method::kMaSzz:
      return {LineChoice::kDeletedCode, BlameDepth::kPastMoves, kMetaChanges};
    case Method::kRSzz:
      return {LineChoice::kDeletedCode, BlameDepth::kPastMoves, kMetaChanges, kNewest};
    case Method::kLSzz:
      return {LineChoice::kDeletedCode, BlameDepth::kPastMoves, kMetaChanges, kLargest};
    case Method::kVSzz:
      return {.lines = LineChoice::kDeletedCode, .follows_edits = true};
    case Method::kTseSzz:
      return {.lines = LineChoice::kWithContext, .depth = BlameDepth::kPastSpace, .only_product = true};
    default:
      return {};
  }
}

/// If this takes all that were selected, the best one left is selected. Probabilities stay as they are.
void drop_commits_since(rank::Ranking& ranking, int64_t reported) {
  const bool had_answer = !ranking.selected.empty();
  const size_t dropped = std::erase_if(ranking.commits, [&](const rank::RankedCommit& ranked) {
    if (ranked.commit->author_time < reported) return false;
    std::erase(ranking.selected, ranked.commit->id);
    return true;
  });
  if (had_answer && ranking.selected.empty() && !ranking.commits.empty())
    ranking.selected.push_back(ranking.commits.front().commit->id);
  std::erase_if(ranking.origins, [&](const rank::Origin& origin) { return origin.commit->author_time >= reported; });
  if (dropped > 0) ranking.notes.push_back(fmt::format("candidates dropped as newer than the issue: {}", dropped));
}

}  // namespace

Ranker::Ranker(Method method, const std::filesystem::path& model_file) : method_(method) {
  if (method == Method::kTracevic || method == Method::kLineSzz) {
    model_ = rank::load_model(model_file);
  } else if (!model_file.empty()) {
    throw Misuse(fmt::format("{} uses no model", kMethodNames[static_cast<size_t>(method)]), "leave out --model");
  }
}

rank::Ranking Ranker::rank(history::Session& session, history::History& history, const change::Fix& fix,
                           const rank::FindOptions& options, std::optional<int64_t> reported) const {
  rank::FindOptions uncut = options;
  if (reported) uncut.top = 0;
  const SzzPolicy policy = policy_of(method_);
  rank::Ranking ranking =
      model_ ? rank::find_inducing(session, history, *model_, fix, uncut)
             : session.work().timed(history::Stage::kLineage, [&] { return blame_fix(history, fix, policy); });
  if (method_ == Method::kLineSzz) ranking = blame_top_lines(std::move(ranking), kBlamedLines);
  if (reported) drop_commits_since(ranking, *reported);
  if (method_ != Method::kTracevic) pick_commits(history, ranking, policy.picks);
  if (options.top != 0 && ranking.commits.size() > options.top) ranking.commits.resize(options.top);
  return ranking;
}

}  // namespace tracevic::baselines
