#include "releases/cause.h"

#include <fmt/core.h>

#include <algorithm>

#include "graph/message.h"

namespace tracevic {
namespace {

// To leave an affected release out of an advisory does about twice the harm of naming a sound one.
constexpr double kLikelyEnough = 1.0 / 3;
constexpr double kLeastPlausible = 0.02;
constexpr size_t kMostJudged = 4;

void add_once(std::vector<ObjectId>& ids, const ObjectId& id) {
  if (std::ranges::count(ids, id) == 0) ids.push_back(id);
}

/// Those that are ancestors of the fix, or were backported to its branch.
std::vector<CommitPtr> valid_trailers(Repository& repository, const Ancestry& ancestry, Judge& judge,
                                      const std::vector<CommitPtr>& fix, std::span<const ObjectId> ids) {
  std::vector<CommitPtr> trailers = repository.commits(ids);
  std::erase_if(trailers, [&](const CommitPtr& named) {
    return std::ranges::none_of(fix, [&](const CommitPtr& part) {
      if (part->parents.empty()) return false;
      return ancestry.ancestors(ancestry.number(part->id))[ancestry.number(named->id)] ||
             judge.judge({named}).affected[ancestry.number(part->first_parent())];
    });
  });
  return trailers;
}

/// The likeliest candidate that is also on every branch which took the fix.
CommitPtr explaining_backports(Repository& repository, Judge& judge, const Ranking& ranking) {
  size_t judged = 0;
  for (const auto& [id, probability] : ranking.shortlist) {
    if (std::ranges::count(ranking.selected, id) > 0) continue;
    if (probability < kLeastPlausible || judged++ == kMostJudged) break;
    if (CommitPtr commit = repository.commit(id); judge.judge({commit}).unexplained.empty()) return commit;
  }
  return nullptr;
}

/// The oldest plausible candidate at which the flaw was likely enough to be there, by that commit or an earlier one.
CommitPtr earliest_likely(Repository& repository, const Ancestry& ancestry, const Ranking& ranking) {
  double total = 0;
  for (const auto& [id, probability] : ranking.shortlist) total += probability;
  std::optional<CommitNumber> earliest;
  for (const auto& [id, probability] : ranking.shortlist) {
    const CommitNumber commit = ancestry.number(id);
    if (probability < kLeastPlausible || (earliest && ancestry.comes_before(*earliest, commit))) continue;
    const BitSet ancestors = ancestry.ancestors(commit);
    double by_then = 0;
    for (const auto& [other, chance] : ranking.shortlist) by_then += ancestors[ancestry.number(other)] ? chance : 0;
    if (by_then >= kLikelyEnough * total) earliest = commit;
  }
  return earliest ? repository.commit(ancestry.graph().id(*earliest)) : nullptr;
}

Cause from_ranking(Repository& repository, const Ancestry& ancestry, Judge& judge, const Ranking& ranking) {
  Cause cause{repository.commits(ranking.selected), Source::kRanker};
  const auto widen = [&](const CommitPtr& older, std::string_view reason) {
    if (!older) return;
    if (ancestry.tags_only_in(judge.judge({older}).affected, judge.judge(cause.commits).affected).empty()) return;
    cause.commits.push_back(older);
    cause.notes.push_back(
        fmt::format("the releases count {} as a cause too, because {}", older->id.short_hex(), reason));
  };
  if (!judge.judge(cause.commits).unexplained.empty())
    widen(explaining_backports(repository, judge, ranking),
          "the ranker's answer is not on every branch that took the fix");
  if (!ranking.shortlist.empty() && ranking.shortlist.front().probability < Ranking::kGuess) {
    widen(earliest_likely(repository, ancestry, ranking),
          "there is at least one chance in three that the flaw is that old");
  }
  return cause;
}

}  // namespace

std::vector<ObjectId> trailers_of(Repository& repository, const std::vector<CommitPtr>& fix) {
  std::vector<ObjectId> named;
  for (const CommitPtr& part : fix) {
    for (const ObjectId& id : declared_commits(repository, part->message, Declarations::kTrailers)) {
      if (std::ranges::none_of(fix, [&](const CommitPtr& other) { return other->id == id; })) add_once(named, id);
    }
  }
  return named;
}

std::optional<Cause> choose_cause(Repository& repository, const Ancestry& ancestry, Judge& judge,
                                  const Ranking& ranking, std::span<const ObjectId> given,
                                  std::span<const ObjectId> trailers) {
  std::vector<ObjectId> ids;
  for (const ObjectId& id : given) add_once(ids, id);
  if (!ids.empty()) return Cause{repository.commits(ids), Source::kGiven};
  if (std::vector<CommitPtr> named = valid_trailers(repository, ancestry, judge, ranking.fix, trailers); !named.empty())
    return Cause{std::move(named), Source::kTrailer};
  if (ranking.selected.empty()) return std::nullopt;
  return from_ranking(repository, ancestry, judge, ranking);
}

}  // namespace tracevic
