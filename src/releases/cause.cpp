#include "releases/cause.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "change/message.h"

namespace tracevic::releases {
namespace {

using history::CommitNumber;

// The log-odds that a commit has the flaw, from the ranker's odds that the cause is that old and from whether any
// site is vulnerable in its code. docs/releases.md says how these were fitted.
constexpr float kRankerWeight = 0.35F, kCodeWeight = 1, kBias = -0.4F;
// To leave an affected release out of an advisory does about twice the harm of naming a sound one.
constexpr float kLikelyEnough = 1.0F / 3;
constexpr float kLeastDoubt = 0.15F;
constexpr float kSurest = 0.99F;
constexpr double kLeastPlausible = 0.02;
constexpr size_t kMostJudged = 4;

void add_once(std::vector<git::CommitPtr>& commits, const git::CommitPtr& commit) {
  if (std::ranges::count(commits, commit->id, &git::Commit::id) == 0) commits.push_back(commit);
}

std::vector<git::ObjectId> ancestors_with_subject(git::Repository& repository, const git::ObjectId& base,
                                                  const std::string& subject) {
  std::vector<git::ObjectId> found;
  const std::string listing = repository.run({"rev-list", "--fixed-strings", "--grep=" + subject, base.hex(), "--"});
  for (const std::string_view line : split(listing, '\n')) {
    if (const git::ObjectId id = git::ObjectId::from_git(line); repository.commit(id)->subject() == subject)
      found.push_back(id);
  }
  return found;
}

class Chooser {
 public:
  Chooser(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge, const change::Fix& fix)
      : repository_(repository), ancestry_(ancestry), judge_(judge), fix_(fix) {}

  void take_given(std::span<const git::ObjectId> given) {
    for (const git::CommitPtr& commit : repository_.commits(given)) {
      const BitSet before = ancestry_.ancestors(ancestry_.number(commit->id));
      const auto is_before = [&](const change::Part& part) {
        return part.is_committed() && before[ancestry_.number(part.commit->id)];
      };
      if (std::ranges::all_of(fix_.parts, is_before)) {
        throw Misuse(fmt::format("{} cannot have introduced the flaw: it already has the fix", commit->id.short_hex()),
                     "name the fix first, and the older commit with --introduced");
      }
      add_once(cause.commits, commit);
    }
  }

  /// Returns the parts of the fix that have no trailer, or one that cannot be used.
  std::vector<size_t> take_trailers(const Trailers& trailers) {
    std::vector<size_t> unexplained;
    for (const Trailers::Named& named : trailers.all) {
      const std::vector<git::CommitPtr> commits = repository_.commits(named.commits);
      const auto usable =
          std::ranges::find_if(commits, [&](const git::CommitPtr& commit) { return comes_before_fix(commit); });
      if (usable != commits.end()) {
        add_once(cause.commits, *usable);
        cause.source = Source::kTrailer;
      } else {
        unexplained.push_back(named.part);
        cause.notes.push_back(
            fmt::format("the trailer `Fixes: {}` names no commit that the fix was made on", named.written));
      }
    }
    for (size_t part = 0; part < fix_.parts.size(); ++part) {
      if (std::ranges::count(trailers.all, part, &Trailers::Named::part) == 0) unexplained.push_back(part);
    }
    return unexplained;
  }

  void take_ranking(const rank::Ranking& ranking) {
    if (ranking.selected.empty()) return;
    cause.source = Source::kRanker;
    cause.ranking = &ranking;
    const std::vector<git::CommitPtr> declared = cause.commits;
    for (const git::CommitPtr& commit : repository_.commits(ranking.selected)) add_once(cause.commits, commit);
    estimate_chances(ranking);
    widen(explaining_backports(ranking), "the ranker's answer is not on every branch that took the fix");
    widen(oldest_origin(ranking, kLikelyEnough), "the flaw is likely enough to be that old");
    cause.least_doubt = kLeastDoubt;
    if (affected_tags(cause.commits).empty() && is_last_release_vulnerable()) {
      widen(oldest_origin(ranking, kLeastDoubt), "the last release before the fix has the flawed code");
      cause.least_doubt = 0;
    }
    // A copy of a cause is as likely to bring the flaw as the cause is.
    for (const git::CommitPtr& commit : cause.commits) {
      const float chance =
          std::ranges::count(declared, commit) > 0 ? kSurest : cause.chances[ancestry_.number(commit->id)];
      const Spread& flawed = judge_.flawed_by(commit);
      for (CommitNumber other = 0; other < cause.chances.size(); ++other) {
        if (flawed.holds(other)) cause.chances[other] = std::max(cause.chances[other], chance);
      }
    }
  }

  /// A part whose sites became vulnerable apart from every cause so far has a cause of its own.
  void take_onsets(const change::Part& part) {
    for (const auto& [commit, site] : judge_.onsets()) {
      const bool is_own =
          std::ranges::count(part.changes->files, site->path, &git::Change::path) > 0 && site->base == part.base();
      if (is_own)
        widen(repository_.commit(ancestry_.graph().id(commit)),
              "a part of the fix has no trailer, and its flawed code is that old");
    }
  }

  void note_doubts() {
    if (const std::optional<CommitNumber> base = unexplained_base(cause.commits)) {
      cause.notes.push_back(fmt::format(
          "the fix was applied after {} on a branch that lacks the inducing commit, so the flaw may be older",
          ancestry_.graph().id(*base).short_hex()));
    } else if (cause.ranking == nullptr && affected_tags(cause.commits).empty() && is_last_release_vulnerable()) {
      cause.notes.emplace_back(
          "the last release before the fix has code that looks flawed, so check the inducing commit");
    }
    if (std::ranges::none_of(cause.commits, [&](const git::CommitPtr& commit) { return comes_before_fix(commit); }))
      cause.notes.emplace_back(
          "the code that the fix changes does not descend from the inducing commit or a copy of it");
  }

  Cause cause;

 private:
  /// Whether it is an ancestor of the fix, or was backported to its branch.
  bool comes_before_fix(const git::CommitPtr& commit) {
    return std::ranges::any_of(fix_.parts, [&](const change::Part& part) {
      if (!part.base()) return false;
      const CommitNumber base = ancestry_.number(part.base());
      return judge_.flawed_by(commit).holds(base) || ancestry_.ancestors(base)[ancestry_.number(commit->id)];
    });
  }

  bool is_flawed(const std::vector<git::CommitPtr>& causes, CommitNumber commit) {
    return std::ranges::any_of(causes, [&](const git::CommitPtr& one) { return judge_.flawed_by(one).holds(commit); });
  }

  std::vector<size_t> affected_tags(const std::vector<git::CommitPtr>& causes) {
    std::vector<size_t> tags;
    for (size_t ref = 0; ref < ancestry_.refs().size(); ++ref) {
      const CommitNumber tip = ancestry_.tip(ref);
      if (ancestry_.refs()[ref].is_tag && judge_.status_if_flawed(tip) == Status::kAffected && is_flawed(causes, tip))
        tags.push_back(ref);
    }
    return tags;
  }

  bool is_last_release_vulnerable() {
    if (!fix_.parts.front().base()) return false;
    const BitSet before = ancestry_.ancestors(ancestry_.number(fix_.parts.front().base()));
    std::optional<CommitNumber> last;
    for (size_t ref = 0; ref < ancestry_.refs().size(); ++ref) {
      const CommitNumber tip = ancestry_.tip(ref);
      if (ancestry_.refs()[ref].is_tag && before[tip] && (!last || ancestry_.comes_before(*last, tip))) last = tip;
    }
    return last && judge_.code().vulnerable_share(*last) > 0;
  }

  /// Counts `older` as a cause if that adds an affected release.
  void widen(const git::CommitPtr& older, std::string_view reason) {
    if (!older || std::ranges::includes(affected_tags(cause.commits), affected_tags({older}))) return;
    cause.commits.push_back(older);
    cause.notes.push_back(
        fmt::format("the releases count {} as a cause too, because {}", older->id.short_hex(), reason));
  }

  /// A commit that a copy of the fix was made on, though it has none of these causes.
  std::optional<CommitNumber> unexplained_base(const std::vector<git::CommitPtr>& causes) {
    for (const CommitNumber base : judge_.repaired_bases()) {
      if (!is_flawed(causes, base)) return base;
    }
    return std::nullopt;
  }

  /// The likeliest candidate that is on every branch which took the fix, if the causes so far are not.
  git::CommitPtr explaining_backports(const rank::Ranking& ranking) {
    size_t judged = 0;
    for (const auto& [id, probability] : ranking.shortlist) {
      if (!unexplained_base(cause.commits) || probability < kLeastPlausible || judged++ > kMostJudged) break;
      if (git::CommitPtr commit = repository_.commit(id); !unexplained_base({commit})) return commit;
    }
    return nullptr;
  }

  void estimate_chances(const rank::Ranking& ranking) {
    std::vector<float>& chances = cause.chances;
    chances.assign(ancestry_.graph().size(), 0);
    float total = 0;
    for (const auto& [id, probability] : ranking.shortlist) {
      total += probability;
      const BitSet later = ancestry_.descendants(ancestry_.number(id));
      for (CommitNumber commit = ancestry_.number(id); commit < chances.size(); ++commit)
        chances[commit] += later[commit] ? probability : 0;
    }
    for (CommitNumber commit = 0; commit < chances.size(); ++commit) {
      const float by_ranker = std::clamp(chances[commit] / std::max(total, 1 - kSurest), 1 - kSurest, kSurest);
      const float odds = kRankerWeight * std::log(by_ranker / (1 - by_ranker)) +
                         (judge_.code().vulnerable_share(commit) > 0 ? kCodeWeight : 0) + kBias;
      chances[commit] = std::min(kSurest, 1 / (1 + std::exp(-odds)));
    }
  }

  /// Of the candidates and the commits that made a site vulnerable, the oldest at which the flaw has this chance.
  git::CommitPtr oldest_origin(const rank::Ranking& ranking, float least) {
    std::vector<CommitNumber> origins;
    origins.reserve(ranking.shortlist.size());
    for (const auto& [id, probability] : ranking.shortlist) origins.push_back(ancestry_.number(id));
    for (const auto& [commit, site] : judge_.onsets()) origins.push_back(commit);
    ancestry_.sort(origins);
    const auto oldest =
        std::ranges::find_if(origins, [&](CommitNumber commit) { return cause.chances[commit] >= least; });
    return oldest == origins.end() ? nullptr : repository_.commit(ancestry_.graph().id(*oldest));
  }

  git::Repository& repository_;
  const history::Ancestry& ancestry_;
  Judge& judge_;
  const change::Fix& fix_;
};

}  // namespace

Trailers::Trailers(git::Repository& repository, const change::Fix& fix) {
  for (size_t part = 0; part < fix.parts.size(); ++part) {
    for (const change::Trailer& trailer : change::trailers_in(fix.parts[part].commit->message)) {
      Named named{part, trailer.id};
      const std::optional<git::ObjectId> id = repository.try_resolve(trailer.id);
      if (id && fix.has_commit(*id)) continue;
      if (id && id->hex().starts_with(to_lower(trailer.id))) named.commits.push_back(*id);
      if (!trailer.subject.empty() && fix.parts[part].base() && named.commits.empty()) {
        const std::vector<git::ObjectId> alike =
            ancestors_with_subject(repository, fix.parts[part].base(), trailer.subject);
        if (alike.size() == 1) named.commits.push_back(alike.front());
      }
      all.push_back(std::move(named));
    }
  }
}

std::optional<Cause> choose_cause(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                                  const change::Fix& fix, std::span<const git::ObjectId> given,
                                  const Trailers& trailers, const std::function<const rank::Ranking&()>& rank) {
  Chooser chooser(repository, ancestry, judge, fix);
  chooser.take_given(given);
  if (const std::vector<size_t> unexplained = given.empty() ? chooser.take_trailers(trailers) : std::vector<size_t>();
      !unexplained.empty()) {
    const bool has_trailer = !chooser.cause.commits.empty();
    chooser.take_ranking(rank());
    for (const size_t part : unexplained) {
      if (has_trailer) chooser.take_onsets(fix.parts[part]);
    }
  }
  if (chooser.cause.commits.empty()) return std::nullopt;
  chooser.note_doubts();
  return std::move(chooser.cause);
}

}  // namespace tracevic::releases
