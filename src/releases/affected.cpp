#include "releases/affected.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "rank/find.h"
#include "releases/cause.h"
#include "releases/ranges.h"
#include "releases/tags.h"

namespace tracevic::releases {
namespace {

constexpr double kLeastDoubt = 0.1;  // The probability from which a runner-up is judged too.
constexpr size_t kMostDoubts = 3;

std::vector<rank::Ranking::Chance> likely_runners_up(const rank::Ranking& ranking,
                                                     const std::vector<git::CommitPtr>& introduced) {
  std::vector<rank::Ranking::Chance> likely;
  for (const rank::Ranking::Chance& chance : ranking.shortlist) {
    if (chance.probability < kLeastDoubt || likely.size() == kMostDoubts) break;
    // Of several inducing commits, each may be the only cause.
    if (introduced.size() > 1 || introduced.front()->id != chance.commit) likely.push_back(chance);
  }
  return likely;
}

/// Turns a judgement into plain values.
class Writer {
 public:
  Writer(git::Repository& repository, const history::Ancestry& ancestry, const Judgement& judgement)
      : repository_(repository), ancestry_(ancestry), judgement_(judgement) {}

  void write(Releases& releases) const {
    for (const bool of_fix : {false, true}) {
      for (const Trail& trail : of_fix ? judgement_.fix : judgement_.flaws) {
        for (const Event& event : trail.presence.events()) {
          if (of_fix || !is_fixed(event.commit) || event.basis == Basis::kOriginal)
            releases.turns.push_back(turn_of(event, of_fix));
        }
      }
    }
    for (size_t ref = 0; ref < ancestry_.refs().size(); ++ref)
      (ancestry_.refs()[ref].is_tag ? releases.tags : releases.branches).push_back(verdict_of(ref));
    releases.lines = find_release_lines(ancestry_, judgement_.affected);
    releases.spans = find_spans(ancestry_, judgement_.affected);
    for (const Trail& part : judgement_.fix) add_notes(part, releases);
    if (!judgement_.unexplained.empty()) {
      releases.notes.push_back(
          fmt::format("{} applies the fix to a branch that lacks the inducing commit, so the flaw may be older",
                      ancestry_.graph().id(judgement_.unexplained.front()).short_hex()));
    }
    if (std::ranges::any_of(judgement_.fix, &Trail::is_sampled) ||
        std::ranges::any_of(judgement_.flaws, &Trail::is_sampled))
      releases.notes.emplace_back("the changed files are large, so the code was read at a sample of the releases");
  }

 private:
  bool is_fixed(history::CommitNumber commit) const {
    return std::ranges::all_of(judgement_.fix, [&](const Trail& part) { return part.presence.holds(commit); });
  }

  Turn turn_of(const Event& event, bool of_fix) const {
    return {repository_.commit(ancestry_.graph().id(event.commit)), of_fix, event.adds, event.basis};
  }

  std::string clause(const Event& event, bool of_fix) const {
    const Turn turn = turn_of(event, of_fix);
    return turn.commit->id.short_hex() + ' ' + describe(turn);
  }

  Verdict verdict_of(size_t ref) const {
    const history::CommitNumber commit = ancestry_.tip(ref);
    const std::string& name = ancestry_.refs()[ref].name;
    const Event* flaw = nullptr;
    for (const Trail& trail : judgement_.flaws) {
      if (flaw == nullptr || (!flaw->adds && trail.presence.holds(commit))) flaw = trail.presence.cause(commit);
    }
    if (flaw == nullptr) return {name, Status::kUnaffected, "it has neither the inducing commit nor a copy of it"};
    if (!flaw->adds && !is_fixed(commit)) return {name, Status::kFixed, clause(*flaw, false)};

    std::string reason = is_fixed(commit) ? "" : clause(*flaw, false);
    for (const Trail& part : judgement_.fix) {
      const Event* cause = part.presence.cause(commit);
      const std::string missing =
          judgement_.fix.size() > 1 ? "part " + part.probe->subject().commit->id.short_hex() : "the fix";
      reason += reason.empty() ? "" : "; ";
      reason += cause != nullptr ? clause(*cause, true) : missing + " is missing";
    }
    return {name, is_fixed(commit) ? Status::kFixed : Status::kAffected, reason};
  }

  void add_notes(const Trail& part, Releases& releases) const {
    const git::Commit& commit = *part.probe->subject().commit;
    for (const Subject::File& file : part.probe->subject().files) {
      if (std::ranges::count(releases.files, file.change.path) == 0) releases.files.push_back(file.change.path);
    }
    for (const history::CommitNumber replacement : part.replacements) {
      releases.notes.push_back(
          fmt::format("{} takes the fix's code out and adds other code; it is trusted to keep the flaw fixed",
                      ancestry_.graph().id(replacement).short_hex()));
    }
    if (commit.parents.empty() || !judgement_.affected[ancestry_.number(commit.first_parent())]) {
      releases.notes.push_back(fmt::format(
          "the code that {} fixes does not descend from the inducing commit or a copy of it", commit.id.short_hex()));
    }
  }

  git::Repository& repository_;
  const history::Ancestry& ancestry_;
  const Judgement& judgement_;
};

}  // namespace

std::optional<Releases> find_releases(history::History& history, const rank::Ranking& ranking,
                                      std::span<const git::ObjectId> given) {
  git::Repository& repository = history.repository();
  const std::vector<git::ObjectId> trailers =
      given.empty() ? trailers_of(repository, ranking.fix.commits()) : std::vector<git::ObjectId>();
  std::vector<git::ObjectId> ids = trailers;
  ids.insert(ids.end(), given.begin(), given.end());
  if (ids.empty() && ranking.selected.empty()) return std::nullopt;
  for (const git::CommitPtr& part : ranking.fix.commits()) ids.push_back(part->id);
  const history::Ancestry ancestry(history, list_refs(repository), ids);
  Judge judge(history, ancestry, ranking.fix.commits());
  std::optional<Cause> cause = choose_cause(repository, ancestry, judge, ranking, given, trailers);
  if (!cause) return std::nullopt;

  Releases releases{.introduced = std::move(cause->commits), .source = cause->source, .notes = std::move(cause->notes)};
  const Judgement& judgement = judge.judge(releases.introduced);
  Writer(repository, ancestry, judgement).write(releases);
  if (releases.source == Source::kRanker) {
    for (const auto& [id, probability] : likely_runners_up(ranking, releases.introduced)) {
      const git::CommitPtr runner_up = repository.commit(id);
      const BitSet& instead = judge.judge({runner_up}).affected;
      Doubt doubt{runner_up, probability, ancestry.tags_only_in(instead, judgement.affected),
                  ancestry.tags_only_in(judgement.affected, instead)};
      if (!doubt.also_affected.empty() || !doubt.not_affected.empty()) releases.doubts.push_back(std::move(doubt));
    }
  }
  if (std::filesystem::exists(repository.common_dir() / "shallow"))
    releases.notes.emplace_back(
        "this clone is shallow, so releases may be missing; run `git fetch --unshallow --tags`");
  if (releases.tags.empty())
    releases.notes.emplace_back("this repository has no tags; `git fetch --tags` may bring some");
  return releases;
}

}  // namespace tracevic::releases
