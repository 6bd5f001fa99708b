// Runs a file of cases: `batch` and `extract`.

#include <fmt/core.h>

#include <atomic>

#include "api/state.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "dataset/answers.h"
#include "dataset/corpus.h"
#include "dataset/example.h"
#include "dataset/notation.h"
#include "dataset/result_file.h"
#include "model/graph_file.h"
#include "report/impact.h"
#include "tracevic/cases.h"

namespace tracevic {
namespace {

using dataset::Case;
using report::Json;

/// What is left to do for a case once its work is done. These run one at a time, in the order of the cases.
using Finish = std::function<void()>;

std::vector<Case> read_cases(const Analyzer::State& analyzer, const CaseFile& file) {
  if (!std::filesystem::is_directory(file.repos)) throw Error("--repos names no folder: " + file.repos);
  std::vector<Case> all = dataset::read_cases(file.path);
  if (all.empty()) analyzer.warn(file.path + " holds no cases");
  return all;
}

/// Does `work` for the cases in parallel. A case that cannot be read, opened or worked on goes to `fail` in its turn.
/// Returns how many did.
size_t run_cases(Analyzer::State& analyzer, std::span<const Case> cases, const std::filesystem::path& repos,
                 const std::function<Finish(const Case&, history::History&)>& work,
                 const std::function<void(const Case&, const std::string& error)>& fail) {
  struct Project {
    size_t cases = 0, finished = 0;
    std::atomic<bool> is_checked = false;
  };
  std::map<std::string, Project> projects;
  for (const Case& one : cases) ++projects[one.repo].cases;
  size_t failed = 0;
  ordered_parallel_for(cases.size(), [&](size_t i) -> Finish {
    const Case& one = cases[i];
    Project& project = projects.at(one.repo);
    Finish finish;
    try {
      if (!one.error.empty()) throw Error(one.error);
      if (!project.is_checked) dataset::check_is_repository(repos / one.repo);
      project.is_checked = true;
      const std::shared_ptr<history::History> history = analyzer.session.open(repos / one.repo);
      history->expect_fixes(project.cases);
      finish = work(one, *history);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      finish = [&, message = std::string(error.what())] {
        ++failed;
        fail(one, message);
      };
    }
    return [&, i, finish] {
      finish();
      if (++project.finished == project.cases) analyzer.session.close(repos / one.repo);
      analyzer.progress("cases", i + 1, cases.size());
    };
  });
  return failed;
}

struct Batch {
  Analyzer::State& analyzer;
  const BatchOptions& options;
  bool is_pyszz = api::check_choice("format", options.format, {"jsonl", "pyszz"}) == 1;

  Query query_of(const Case& one) const {
    Query query = options.query;
    query.repository = std::filesystem::path(options.cases.repos) / one.repo;
    query.fix = one.fix;
    if (one.kind) query.is_vulnerability = one.kind == model::Kind::kVulnerability;
    return query;
  }

  /// All that shapes a case's result but its repository and fix. Each result carries this, so no file mixes two runs.
  Json settings_of(const Case& one) const {
    Json settings = api::ranking_settings(analyzer, query_of(one));
    if (options.filters_by_issue_date) settings["issue_date"] = one.issue_date;
    if (options.lists_affected) settings["affected"] = {{"introduced", one.introduced}};
    return settings;
  }

  /// Why a stored result is not what this run would write; empty if it is.
  std::string objection_to(const Json& stored, const Case& one) const {
    if (!stored.contains("settings")) return "is not a result of `tracevic batch`";
    if (!one.error.empty()) return fmt::format("is for '{}', which is now a bad case ({})", one.id, one.error);
    if (const Json settings = settings_of(one); stored["settings"] != settings) {
      return fmt::format("was made with {}, and this run has {}", report::to_line(stored["settings"]),
                         report::to_line(settings));
    }
    const Json parts =
        stored.value("fix_parts", Json::array({stored.value(is_pyszz ? dataset::kPyszzFix : "fix", Json())}));
    const auto is_same = [](const Json& part, const std::string& revision) {
      return part.is_string() &&
             (!dataset::is_commit_id(revision) || to_lower(part.get<std::string>()).starts_with(to_lower(revision)));
    };
    if (stored.value(is_pyszz ? "repo_name" : "repo", Json()) != one.repo ||
        !std::ranges::equal(parts, one.fix, is_same))
      return fmt::format("is for another repository or fix than the case '{}'", one.id);
    return "";
  }

  Json result_of(const Case& one) const {
    Investigation::State open(analyzer, query_of(one));
    if (options.filters_by_issue_date) {
      if (one.issue_date.empty())
        throw Error("it has no `earliest_issue_date` or `best_scenario_issue_date` to filter by");
      open.query.ranking.reported_at = dataset::parse_date(one.issue_date);
    }
    Json result = is_pyszz ? dataset::to_pyszz(one, open.ranking().selected)
                           : Json{{"id", one.id_as_written()}, {"repo", one.repo}};
    if (!is_pyszz) result.update(report::to_json(open.findings()));
    if (options.lists_affected) {
      const std::optional<Impact> impact = api::impact_of(open, {one.introduced});
      result.update(impact ? report::to_json(*impact, false) : Json{{"releases", nullptr}});
    }
    if (one.fix.size() > 1)
      result["fix_parts"] = api::each(api::resolve_all(open.history->repository(), one.fix), &git::ObjectId::hex);
    result["settings"] = settings_of(one);
    return result;
  }

  size_t run(const std::function<void(std::string_view)>& print) const {
    const dataset::Shard own = dataset::Shard::parse(options.shard);
    analyzer.ranker(options.query.ranking);  // A bad method or model is the run's error, and not each case's.
    const std::vector<Case> cases = own.select(read_cases(analyzer, options.cases));
    const dataset::ResultLayout layout{.is_array = is_pyszz};
    std::optional<dataset::ResultFile> file;
    if (!options.output.empty())
      file.emplace(options.output, layout, cases,
                   [&](const Case& one, const Json& old) { return objection_to(old, one); });
    std::vector<Case> pending;
    std::ranges::copy_if(cases, std::back_inserter(pending), [&](auto& one) { return !file || !file->is_done(one); });
    if (const size_t done = cases.size() - pending.size(); done > 0)
      analyzer.warn(fmt::format("{} already holds {} of the {} results", options.output, done, cases.size()));

    const auto write = [&](const Case& one, const std::string& result) {
      file ? file->add(one, result) : print(layout.line(result, &one == pending.data()));
    };
    const auto work = [&](const Case& one, history::History&) -> Finish {
      return [&, result = report::to_line(result_of(one))] { write(one, result); };
    };
    const auto fail = [&](const Case& one, const std::string& error) {
      Json result = is_pyszz ? dataset::to_pyszz(one, {}) : Json{{"id", one.id_as_written()}};
      result["error"] = error;
      write(one, report::to_line(result));
    };
    const size_t failed = run_cases(analyzer, pending, options.cases.repos, work, fail);
    file ? file->finish() : print(layout.ending(cases.empty()));
    if (failed > 0)
      analyzer.warn(fmt::format("{} of {} cases failed; each result's `error` says why", failed, cases.size()));
    return failed;
  }
};

size_t write_graphs(Analyzer::State& analyzer, const CaseFile& file, const std::string& output) {
  const std::vector<Case> cases = read_cases(analyzer, file);
  model::GraphFileWriter writer(output, evidence::feature_names());
  size_t shortlisted = 0;
  const auto work = [&](const Case& one, history::History& history) -> Finish {
    const change::Fix fix = api::read_fix(history, {.fix = one.fix});
    if (one.inducing.empty()) throw Error("it has no `inducing` commit to learn from");
    auto example = std::make_shared<model::Example>(
        dataset::make_example(analyzer.session, history, fix, api::resolve_all(history.repository(), one.inducing)));
    example->id = one.id;
    example->project = one.repo;
    return [&, example] {
      writer.add(*example);
      shortlisted += example->inducing.empty() ? 0 : 1;
    };
  };
  const size_t failed = run_cases(analyzer, cases, file.repos, work, [&](const Case& one, const std::string& error) {
    analyzer.warn(fmt::format("case {} was left out: {}", one.id, error));
  });
  if (failed == cases.size()) throw Error("no case could be extracted, so nothing was written");
  writer.commit();
  analyzer.warn(fmt::format("wrote {} examples; {} have an inducing commit on their shortlist", cases.size() - failed,
                            shortlisted));
  return failed;
}

}  // namespace

size_t v1::batch(const Analyzer& analyzer, const BatchOptions& options,
                 const std::function<void(std::string_view)>& write) {
  return analyzer.state().guarded([&] { return Batch{analyzer.state(), options}.run(write); });
}

size_t v1::extract(const Analyzer& analyzer, const CaseFile& cases, const std::string& output) {
  return analyzer.state().guarded([&] { return write_graphs(analyzer.state(), cases, output); });
}

}  // namespace tracevic
