#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "baselines/method.h"
#include "cli/case_runner.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "dataset/answers.h"
#include "dataset/corpus.h"
#include "dataset/notation.h"
#include "dataset/result_file.h"
#include "releases/affected.h"
#include "report/releases_json.h"

namespace tracevic::cli {
namespace {

struct BatchCommand {
  CaseArguments input;
  RankArguments rank;
  RunArguments running;
  std::string output;
  std::string shard = "1/1";
  std::string format = "jsonl";
  bool filters_by_issue_date = false;
  bool lists_affected = false;

  bool is_pyszz() const { return format == "pyszz"; }

  /// All that shapes a case's result but its repository and fix. Each result carries this, so no file mixes two runs.
  report::Json settings_of(const dataset::Case& one, const baselines::Ranker& ranker) const {
    report::Json settings{{"method", rank.method}, {"top", rank.top}};
    if (const model::Model* model = ranker.model()) {
      settings["kind"] = one.kind.value_or(rank.options().kind) == model::Kind::kBug ? "bug" : "vulnerability";
      settings["model"] = model->identity();
    }
    if (filters_by_issue_date) settings["issue_date"] = one.issue_date;
    if (lists_affected) settings["affected"] = {{"introduced", one.introduced}};
    return settings;
  }

  std::string objection_to(const report::Json& stored, const dataset::Case& one,
                           const baselines::Ranker& ranker) const {
    if (!stored.contains("settings")) return "is not a result of `tracevic batch`";
    if (!one.error.empty()) return fmt::format("is for '{}', which is now a bad case ({})", one.id, one.error);
    const report::Json settings = settings_of(one, ranker);
    if (stored["settings"] != settings)
      return fmt::format("was made with {}, and this run has {}", report::to_line(stored["settings"]),
                         report::to_line(settings));
    const report::Json parts = stored.value(
        "fix_parts", report::Json::array({stored.value(is_pyszz() ? dataset::kPyszzFix : "fix", report::Json())}));
    const auto is_same = [](const report::Json& part, const std::string& revision) {
      return part.is_string() &&
             (!dataset::is_commit_id(revision) || to_lower(part.get<std::string>()).starts_with(to_lower(revision)));
    };
    if (stored.value(is_pyszz() ? "repo_name" : "repo", report::Json()) != one.repo ||
        !std::ranges::equal(parts, one.fix, is_same))
      return fmt::format("is for another repository or fix than the case '{}'", one.id);
    return "";
  }

  report::Json result_of(history::Session& session, const baselines::Ranker& ranker, const dataset::Case& one,
                         history::History& history, const std::vector<git::ObjectId>& fix) const {
    rank::FindOptions options = rank.options();
    options.kind = one.kind.value_or(options.kind);
    if (filters_by_issue_date && one.issue_date.empty())
      throw Error("it has no `earliest_issue_date` or `best_scenario_issue_date` to filter by");
    const std::optional<int64_t> reported =
        filters_by_issue_date ? std::optional(dataset::parse_date(one.issue_date)) : std::nullopt;
    const rank::Ranking ranking = ranker.rank(session, history, change::fix_of(history, fix), options, reported);

    report::Json result = is_pyszz() ? dataset::to_pyszz(one, ranking.selected)
                                     : report::Json{{"id", one.id_as_written()}, {"repo", one.repo}};
    if (!is_pyszz()) result.update(report::to_json(ranking));
    if (lists_affected) {
      const auto releases =
          releases::find_releases(history, ranking, resolve_all(history.repository(), one.introduced));
      result.update(releases ? report::to_json(*releases, report::Reasons::kOmitted)
                             : report::Json{{"releases", nullptr}});
    }
    if (fix.size() > 1) result["fix_parts"] = report::ids_to_json(fix);
    result["settings"] = settings_of(one, ranker);
    return result;
  }

  report::Json failure_of(const dataset::Case& one, const std::string& error) const {
    report::Json result = is_pyszz() ? dataset::to_pyszz(one, {}) : report::Json{{"id", one.id_as_written()}};
    result["error"] = error;
    return result;
  }

  int run(history::Session& session) const {
    const dataset::Shard own = dataset::Shard::parse(shard);
    const baselines::Ranker ranker = rank.ranker();
    const std::vector<dataset::Case> cases = own.select(input.read());
    const dataset::ResultLayout layout{.is_array = is_pyszz()};
    std::optional<dataset::ResultFile> file;
    if (!output.empty()) {
      file.emplace(output, layout, cases, [&](const dataset::Case& one, const report::Json& stored) {
        return objection_to(stored, one, ranker);
      });
    }
    std::vector<dataset::Case> pending;
    std::ranges::copy_if(cases, std::back_inserter(pending),
                         [&](const dataset::Case& one) { return !file || !file->is_done(one); });
    if (pending.size() < cases.size())
      warn(fmt::format("{} already holds {} of the {} results", output, cases.size() - pending.size(), cases.size()));

    const auto write = [&](const dataset::Case& one, const std::string& result) {
      file ? file->add(one, result) : print(layout.line(result, &one == pending.data()));
    };
    const size_t failed = run_cases(
        session, pending, input.repos,
        [&](const dataset::Case& one, history::History& history, const std::vector<git::ObjectId>& fix) -> Finish {
          return [&, result = report::to_line(result_of(session, ranker, one, history, fix))] { write(one, result); };
        },
        [&](const dataset::Case& one, const std::string& error) {
          write(one, report::to_line(failure_of(one, error)));
        });
    file ? file->finish() : print(layout.ending(cases.empty()));
    if (failed > 0) warn(fmt::format("{} of {} cases failed; each result's `error` says why", failed, cases.size()));
    return failed > 0 ? 1 : 0;
  }
};

}  // namespace

void add_batch_command(CommandLine& line) {
  const auto batch = std::make_shared<BatchCommand>();
  Command command =
      line.add("batch", "Analyse a file of cases, printing one JSON line for each", run_in_session(batch));
  batch->input.declare(command);
  batch->rank.declare(command);
  batch->rank.declare_method(command);
  command.text("-o,--output", "FILE", batch->output, "Write to this file, continuing an interrupted run")
      .text("--shard", "I/N", batch->shard, "Do only the I-th of N shares of the repositories, counting from 1")
      .choice("--format", batch->format, {"jsonl", "pyszz"}, "The form of the output (default: jsonl)")
      .flag("--affected", batch->lists_affected, "List each case's affected releases too")
      .flag("--issue-date-filter", batch->filters_by_issue_date, "Drop commits authored after each case's issue date");
  batch->running.declare(command);
  command.examples({"tracevic batch cases.jsonl --repos ~/corpus -o results.jsonl",
                    "tracevic batch bug-fixes.json --repos ~/corpus --method r-szz --format pyszz"});
}

}  // namespace tracevic::cli
