#include "releases/affected.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "git/layout.h"
#include "releases/cause.h"
#include "releases/ranges.h"
#include "releases/tags.h"

namespace tracevic::releases {
namespace {

using history::CommitNumber;

constexpr double kLeastRunnerUp = 0.1;  // The probability from which a runner-up is judged too.
constexpr size_t kMostDoubts = 3;

/// Turns what the judge knows into plain values, for one choice of the inducing commits.
class Writer {
 public:
  Writer(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge, const flaw::Flaw& flaw,
         const Cause& cause)
      : repository_(repository), ancestry_(ancestry), judge_(judge), flaw_(flaw), cause_(cause) {
    for (const git::CommitPtr& commit : cause.commits) flawed_.push_back(&judge.flawed_by(commit));
    flawed_.push_back(&judge.flawed_elsewhere());
  }

  BitSet commits_that_are(Status status) const {
    BitSet commits(ancestry_.graph().size());
    for (CommitNumber commit = 0; commit < ancestry_.graph().size(); ++commit) {
      if (ancestry_.is_covered(commit) && status_of(commit) == status) commits.add(commit);
    }
    return commits;
  }

  void write(Releases& releases) const {
    add_turns(releases);
    for (size_t ref = 0; ref < ancestry_.refs().size(); ++ref)
      (ancestry_.refs()[ref].is_tag ? releases.tags : releases.branches).push_back(verdict_of(ref));
    releases.spans = find_spans(ancestry_, commits_that_are(Status::kAffected));
    releases.unknown_spans = find_spans(ancestry_, commits_that_are(Status::kUnknown));
    for (std::set<std::string_view> listed; const flaw::Site& site : flaw_.sites) {
      if (listed.insert(site.path).second) releases.files.push_back(site.path);
    }
  }

 private:
  /// The event that brought the flaw into this commit's line, or else the one that took it out; null if there is none.
  const Event* flaw_event(CommitNumber commit) const {
    const Event* found = nullptr;
    for (const Spread* spread : flawed_) {
      if (found == nullptr || (!found->adds && spread->holds(commit))) found = spread->cause(commit);
    }
    return found;
  }

  Status status_of(CommitNumber commit) const {
    const Event* event = flaw_event(commit);
    if (event != nullptr) return event->adds ? judge_.status_if_flawed(commit) : Status::kFixed;
    const bool is_in_doubt = cause_.ranking != nullptr && cause_.chances[commit] >= cause_.least_doubt &&
                             judge_.status_if_flawed(commit) == Status::kAffected &&
                             judge_.code().vulnerable_share(commit) > 0;
    return is_in_doubt ? Status::kUnknown : Status::kUnaffected;
  }

  Turn turn_of(const Event& event, bool of_fix) const {
    const git::CommitPtr commit = repository_.commit(ancestry_.graph().id(event.commit));
    // To take the flawed code away ends the flaw, and is no copy of the fix.
    if (event.basis == Basis::kRemoval) return {commit, false, false, event.basis};
    return {commit, of_fix, event.adds, event.basis,
            of_fix && judge_.status_if_flawed(event.commit) == Status::kUnknown};
  }

  std::string clause(const Event& event, bool of_fix) const {
    const Turn turn = turn_of(event, of_fix);
    return turn.commit->id.short_hex() + ' ' + describe(turn);
  }

  void add_turns(Releases& releases) const {
    for (const bool of_fix : {false, true}) {
      std::map<CommitNumber, const Event*> events;
      for (const Spread* spread : of_fix ? std::vector{&judge_.turns()} : flawed_) {
        for (const Event& event : spread->events()) {
          const Event* flaw = flaw_event(event.commit);
          const bool has_effect = of_fix ? flaw != nullptr && flaw->adds
                                         : judge_.status_if_flawed(event.commit) != Status::kFixed || !event.adds;
          if (has_effect || event.basis == Basis::kOriginal) events.emplace(event.commit, &event);
        }
      }
      std::vector<CommitNumber> order;
      order.reserve(events.size());
      for (const auto& entry : events) order.push_back(entry.first);
      ancestry_.sort(order);
      for (const CommitNumber commit : order) releases.turns.push_back(turn_of(*events.at(commit), of_fix));
    }
  }

  /// Where the site that decides a status stands.
  std::string place_of(CommitNumber commit, State state) const {
    const std::vector<State>& states = judge_.code().states(commit);
    const auto site = std::ranges::find(states, state);
    if (site == states.end()) return "";
    const CodeMap::Reading reading = judge_.code().read(site - states.begin(), commit);
    return fmt::format(" at {}{}", reading.path,
                       reading.finding.line > 0 ? fmt::format(":{}", reading.finding.line) : "");
  }

  std::string reason_for(CommitNumber commit, Status status) const {
    const Event* flaw = flaw_event(commit);
    const Event* turn = judge_.turns().cause(commit);
    if (flaw == nullptr && status == Status::kUnknown)
      return "it lacks the ranker's answer, but has the flawed code" + place_of(commit, State::kVulnerable);
    if (flaw == nullptr) return "it has neither the inducing commit nor a copy of it";
    if (!flaw->adds) return clause(*flaw, false);
    if (status == Status::kFixed) return clause(*turn, true);
    if (status == Status::kUnknown) return clause(*turn, true) + place_of(commit, State::kUnknown);
    const std::string place = place_of(commit, State::kVulnerable);
    return fmt::format("{}; {}", clause(*flaw, false),
                       turn != nullptr ? clause(*turn, true) + place : "the fix is missing" + place);
  }

  Verdict verdict_of(size_t ref) const {
    const CommitNumber commit = ancestry_.tip(ref);
    const Status status = status_of(commit);
    Verdict verdict{ancestry_.refs()[ref].name, status, reason_for(commit, status)};
    if (cause_.ranking == nullptr) return verdict;
    const bool is_open = status != Status::kFixed && judge_.status_if_flawed(commit) != Status::kFixed;
    // The ranker knows nothing of another history, where only the code speaks.
    if (!judge_.flawed_elsewhere().holds(commit))
      verdict.probability = is_open ? std::round(cause_.chances[commit] * 100.0) / 100 : 0;
    return verdict;
  }

  git::Repository& repository_;
  const history::Ancestry& ancestry_;
  Judge& judge_;
  const flaw::Flaw& flaw_;
  const Cause& cause_;
  std::vector<const Spread*> flawed_;
};

void note_what_the_clone_lacks(git::Repository& repository, Releases& releases) {
  if (std::filesystem::exists(repository.common_dir() / "shallow"))
    releases.notes.emplace_back(
        "this clone is shallow, so releases may be missing; run `git fetch --unshallow --tags`");
  if (releases.tags.empty())
    releases.notes.emplace_back("this repository has no tags; `git fetch --tags` may bring some");
  std::map<std::string_view, bool> fetches_all;  // By remote.
  for (const auto& [key, value, is_own] : repository.layout().settings) {
    if (key.starts_with("remote.") && key.ends_with(".fetch")) fetches_all[key] |= value.find('*') != std::string::npos;
  }
  if (!fetches_all.empty() && std::ranges::none_of(fetches_all, [](const auto& remote) { return remote.second; })) {
    releases.notes.emplace_back(
        "this clone has a single branch, so other branches' releases cannot be seen; run `git remote set-branches "
        "origin '*'` and `git fetch --tags`");
  }
}

}  // namespace

std::optional<Releases> find_releases(history::History& history, const Question& question) {
  git::Repository& repository = history.repository();
  const Trailers trailers(repository, question.given.empty() ? question.fix : change::Fix());
  std::vector<git::ObjectId> ids(question.given.begin(), question.given.end());
  for (const Trailers::Named& named : trailers.all) ids.insert(ids.end(), named.commits.begin(), named.commits.end());
  for (const change::Part& part : question.fix.parts)
    ids.push_back(part.is_committed() ? part.commit->id : part.base());
  const Refs refs = choose_refs(repository, question.fix, question.refs);
  const history::Ancestry ancestry(history, refs.all, ids);

  Judge judge(history, ancestry, question.fix, question.flaw);
  const std::optional<Cause> cause =
      choose_cause(repository, ancestry, judge, question.fix, question.given, trailers, question.rank);
  if (!cause) return std::nullopt;
  Releases releases{.introduced = cause->commits, .source = cause->source, .notes = question.flaw.notes};
  releases.notes.insert(releases.notes.end(), cause->notes.begin(), cause->notes.end());
  const Writer writer(repository, ancestry, judge, question.flaw, *cause);
  writer.write(releases);

  const BitSet affected = writer.commits_that_are(Status::kAffected);
  size_t judged = 0;
  for (const auto& [id, probability] :
       cause->ranking ? cause->ranking->shortlist : std::span<const rank::Ranking::Chance>()) {
    if (probability < kLeastRunnerUp || judged == kMostDoubts) break;
    // Of several inducing commits, each may be the only cause.
    if (cause->commits.size() == 1 && cause->commits.front()->id == id) continue;
    ++judged;
    const Cause other{{repository.commit(id)}};
    const BitSet instead =
        Writer(repository, ancestry, judge, question.flaw, other).commits_that_are(Status::kAffected);
    Doubt doubt{other.commits.front(), probability, ancestry.tags_only_in(instead, affected),
                ancestry.tags_only_in(affected, instead)};
    if (!doubt.also_affected.empty() || !doubt.not_affected.empty()) releases.doubts.push_back(std::move(doubt));
  }
  note_what_the_clone_lacks(repository, releases);
  add_ranges(ancestry, refs, question.refs, releases);
  return releases;
}

}  // namespace tracevic::releases
