#pragma once

// This folder implements include/tracevic/. It is the one place that joins the engine to the reports: it asks the
// engine, turns the answer into the public values, and hands those to report/. Each public function wraps its work in
// `guarded`; the functions here do not, so that they can call each other.
//
//   Investigation::State open(analyzer, query);
//   const std::optional<Impact> impact = impact_of(open, {});
//   return report::to_json(*impact, /*explains=*/false);

#include <algorithm>
#include <map>
#include <mutex>

#include "baselines/method.h"
#include "flaw/flaw.h"
#include "report/json.h"
#include "tracevic/findings.h"
#include "tracevic/investigation.h"

namespace tracevic {

inline namespace v1 {
struct Lookup;
}

struct Analyzer::State : std::enable_shared_from_this<State> {
  explicit State(Settings given);

  /// Runs `work` on the settings' threads, and turns the engine's errors into the public types.
  void run(const std::function<void()>& work) const;
  template <class Work>
  auto guarded(const Work& work) const {
    std::optional<decltype(work())> result;
    run([&] { result.emplace(work()); });
    return std::move(*result);
  }
  /// Tells the caller, and throws Cancelled if the caller wants that.
  void progress(std::string_view stage, size_t done, size_t total) const;
  void warn(std::string_view message) const;
  void stop_if_cancelled() const;
  /// Each model is loaded once.
  const baselines::Ranker& ranker(const RankOptions& options);

  Settings settings;
  history::Session session;
  std::mutex mutex;  // Guards `rankers`.
  std::map<std::pair<std::string, std::filesystem::path>, baselines::Ranker> rankers;
};

/// What reading a fix from an advisory tells besides the fix.
struct FixSource {
  std::vector<std::string> advisory_ids;
  std::vector<std::string> remarks;  // On the commits that were passed over.
};

struct Investigation::State {
  State(Analyzer::State& owner, Query asked);

  /// The ranker's own answer. The first call of any of these three does the ranking.
  const rank::Ranking& unreviewed();
  /// These select the reviewer's choice, if there is a reviewer.
  const rank::Ranking& ranking();
  const Findings& findings();
  /// Read once.
  const flaw::Flaw& flaw();

  std::shared_ptr<Analyzer::State> analyzer;
  Query query;
  std::shared_ptr<history::History> history;
  FixSource source;
  change::Fix fix;
  std::recursive_mutex mutex;  // Guards the next two lines.
  std::optional<rank::Ranking> ranked, reviewed;
  std::optional<Findings> found;
  std::mutex flaw_mutex;
  std::optional<flaw::Flaw> known_flaw;
};

namespace api {

/// The fix that a query names.
change::Fix read_fix(history::History& history, const Query& query, FixSource& source);
/// Each may be a revision or a link to a commit.
std::vector<git::ObjectId> resolve_all(git::Repository& repository, const std::vector<std::string>& revisions);

Findings to_findings(const rank::Ranking& ranking);
/// All of a query that shapes its ranking, for the `settings` of a batch's result.
report::Json ranking_settings(Analyzer::State& analyzer, const Query& query);
/// Empty if nothing names an inducing commit.
std::optional<Impact> impact_of(Investigation::State& open, const ImpactOptions& options);
/// It starts with the commits of `first`, whatever their ranks.
Dossier dossier_of(Investigation::State& open, const DossierOptions& options,
                   const std::vector<git::ObjectId>& first = {});
/// In Markdown.
std::string answer(Analyzer::State& analyzer, history::History& history, const Lookup& lookup);
/// Asks the query's reviewer.
Findings::Review review(Investigation::State& open);
/// `format` is "osv", "cve" or "cve-record".
std::string record_as(const Investigation& fix, Investigation::State& open, std::string_view format,
                      const ImpactOptions& options);
/// The page of `find --format html`.
std::string page_of(Investigation::State& open);
std::vector<Subgraph> graph_of(const rank::Ranking& ranking);

/// Throws InvalidRequest unless `value` is one of `choices`. Returns its place among them.
size_t check_choice(std::string_view what, std::string_view value, const std::vector<std::string>& choices);

template <class Item, class Convert>
auto each(const std::vector<Item>& items, const Convert& convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, const Item&>>> converted(items.size());
  std::ranges::transform(items, converted.begin(), convert);
  return converted;
}

}  // namespace api
}  // namespace tracevic
