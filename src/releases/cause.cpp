#include "releases/cause.h"

#include <fmt/core.h>

#include <algorithm>

#include "change/message.h"

namespace tracevic::releases {
namespace {

// To leave an affected release out of an advisory does about twice the harm of naming a sound one.
constexpr double kLikelyEnough = 1.0 / 3;
constexpr double kLeastPlausible = 0.02;
constexpr size_t kMostJudged = 4;

void add_once(std::vector<git::ObjectId>& ids, const git::ObjectId& id) {
  if (std::ranges::count(ids, id) == 0) ids.push_back(id);
}

/// Those that are ancestors of the fix, or were backported to its branch.
std::vector<git::CommitPtr> valid_trailers(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                                           const std::vector<git::CommitPtr>& fix, std::span<const git::ObjectId> ids) {
  std::vector<git::CommitPtr> trailers = repository.commits(ids);
  std::erase_if(trailers, [&](const git::CommitPtr& named) {
    return std::ranges::none_of(fix, [&](const git::CommitPtr& part) {
      if (part->parents.empty()) return false;
      return ancestry.ancestors(ancestry.number(part->id))[ancestry.number(named->id)] ||
             judge.judge({named}).affected[ancestry.number(part->first_parent())];
    });
  });
  return trailers;
}

/// The likeliest candidate that is also on every branch which took the fix.
git::CommitPtr explaining_backports(git::Repository& repository, Judge& judge, const rank::Ranking& ranking) {
  size_t judged = 0;
  for (const auto& [id, probability] : ranking.shortlist) {
    if (std::ranges::count(ranking.selected, id) > 0) continue;
    if (probability < kLeastPlausible || judged++ == kMostJudged) break;
    if (git::CommitPtr commit = repository.commit(id); judge.judge({commit}).unexplained.empty()) return commit;
  }
  return nullptr;
}

/// The oldest plausible candidate at which the flaw was likely enough to be there, by that commit or an earlier one.
git::CommitPtr earliest_likely(git::Repository& repository, const history::Ancestry& ancestry,
                               const rank::Ranking& ranking) {
  double total = 0;
  for (const auto& [id, probability] : ranking.shortlist) total += probability;
  std::optional<history::CommitNumber> earliest;
  for (const auto& [id, probability] : ranking.shortlist) {
    const history::CommitNumber commit = ancestry.number(id);
    if (probability < kLeastPlausible || (earliest && ancestry.comes_before(*earliest, commit))) continue;
    const BitSet ancestors = ancestry.ancestors(commit);
    double by_then = 0;
    for (const auto& [other, chance] : ranking.shortlist) by_then += ancestors[ancestry.number(other)] ? chance : 0;
    if (by_then >= kLikelyEnough * total) earliest = commit;
  }
  return earliest ? repository.commit(ancestry.graph().id(*earliest)) : nullptr;
}

Cause from_ranking(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                   const rank::Ranking& ranking) {
  Cause cause{repository.commits(ranking.selected), Source::kRanker};
  const auto widen = [&](const git::CommitPtr& older, std::string_view reason) {
    if (!older) return;
    if (ancestry.tags_only_in(judge.judge({older}).affected, judge.judge(cause.commits).affected).empty()) return;
    cause.commits.push_back(older);
    cause.notes.push_back(
        fmt::format("the releases count {} as a cause too, because {}", older->id.short_hex(), reason));
  };
  if (!judge.judge(cause.commits).unexplained.empty())
    widen(explaining_backports(repository, judge, ranking),
          "the ranker's answer is not on every branch that took the fix");
  if (!ranking.shortlist.empty() && ranking.shortlist.front().probability < rank::Ranking::kGuess) {
    widen(earliest_likely(repository, ancestry, ranking),
          "there is at least one chance in three that the flaw is that old");
  }
  return cause;
}

}  // namespace

std::vector<git::ObjectId> trailers_of(git::Repository& repository, const std::vector<git::CommitPtr>& fix) {
  std::vector<git::ObjectId> named;
  for (const git::CommitPtr& part : fix) {
    for (const git::ObjectId& id :
         change::declared_commits(repository, part->message, change::Declarations::kTrailers)) {
      if (std::ranges::none_of(fix, [&](const git::CommitPtr& other) { return other->id == id; })) add_once(named, id);
    }
  }
  return named;
}

std::optional<Cause> choose_cause(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                                  const rank::Ranking& ranking, std::span<const git::ObjectId> given,
                                  std::span<const git::ObjectId> trailers) {
  std::vector<git::ObjectId> ids;
  for (const git::ObjectId& id : given) add_once(ids, id);
  if (!ids.empty()) return Cause{repository.commits(ids), Source::kGiven};
  if (std::vector<git::CommitPtr> named = valid_trailers(repository, ancestry, judge, ranking.fix.commits(), trailers);
      !named.empty())
    return Cause{std::move(named), Source::kTrailer};
  if (ranking.selected.empty()) return std::nullopt;
  return from_ranking(repository, ancestry, judge, ranking);
}

}  // namespace tracevic::releases
