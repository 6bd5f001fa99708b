// Runs a file of cases: `batch` and `extract`.

#include <fmt/core.h>

#include <future>

#include "api/check.h"
#include "api/state.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "dataset/answers.h"
#include "dataset/corpus.h"
#include "dataset/example.h"
#include "dataset/notation.h"
#include "dataset/result_file.h"
#include "evidence/shortlist.h"
#include "model/graph_file.h"
#include "report/check.h"
#include "report/impact.h"
#include "tracevic/cases.h"

namespace tracevic {
namespace {

using dataset::Case;
using report::Json;
using Form = dataset::ResultLayout::Form;

/// What is left to do for a case once its work is done. These run one at a time, in the order of the cases.
using Finish = std::function<void()>;

std::vector<Case> read_cases(const Analyzer::State& analyzer, const CaseFile& file) {
  if (file.clones) std::filesystem::create_directories(file.repos);
  if (!std::filesystem::is_directory(file.repos)) throw Error("--repos names no folder: " + file.repos);
  std::vector<Case> all = dataset::read_cases(file.path);
  if (all.empty()) analyzer.warn(file.path + " holds no cases");
  return all;
}

/// Does `work` for the cases in parallel. A case that cannot be read, opened or worked on goes to `fail` in its turn.
/// Returns how many did.
size_t run_cases(Analyzer::State& analyzer, std::span<const Case> cases, const CaseFile& file,
                 const std::function<Finish(const Case&, const std::filesystem::path&)>& work,
                 const std::function<void(const Case&, const std::string& error)>& fail) {
  struct Project {
    size_t cases = 0, finished = 0;
    const Case* guide = nullptr;                       // A case that tells the repository's address, if any does.
    std::shared_future<std::filesystem::path> folder;  // The first case that needs it looks for it, or clones it.
    std::filesystem::path opened;
  };
  std::map<std::string, Project> projects;
  for (const Case& one : cases) {
    Project& project = projects[one.repo];
    if (project.guide == nullptr || project.guide->url.empty()) project.guide = &one;
    if (project.cases++ == 0)
      project.folder =
          std::async(std::launch::deferred, [&] { return dataset::locate(file.repos, *project.guide, file.clones); });
  }
  size_t failed = 0;
  ordered_parallel_for(cases.size(), [&](size_t i) -> Finish {
    const Case& one = cases[i];
    Project& project = projects.at(one.repo);
    Finish finish;
    std::filesystem::path folder;
    try {
      if (!one.error.empty()) throw Error(one.error);
      folder = std::shared_future(project.folder).get();
      const std::shared_ptr<history::History> history = analyzer.session.open(folder);
      history->expect_fixes(project.cases);
      finish = work(one, folder);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      finish = [&, message = std::string(error.what())] {
        ++failed;
        fail(one, message);
      };
    }
    return [&, i, finish, folder] {
      finish();
      if (!folder.empty()) project.opened = folder;
      if (++project.finished == project.cases) analyzer.session.close(project.opened);
      analyzer.progress("cases", i + 1, cases.size());
    };
  });
  return failed;
}

/// The flaws of many cases, and what one pass over a tree found of each.
struct TreeScan {
  std::map<std::string, size_t> index;  // By the case's id.
  std::vector<flaw::Flaw> flaws;
  std::vector<flaw::TreeReport> reports;
  std::map<std::string, std::string> errors;  // By the id of a case whose flaw could not be read.

  TreeCheck check(const Case& one, Investigation::State& open) const {
    if (errors.contains(one.id)) throw Error(errors.at(one.id));
    return api::to_check(open, flaws[index.at(one.id)], reports[index.at(one.id)]);
  }
};

struct Batch {
  Analyzer::State& analyzer;
  const BatchOptions& options;
  dataset::ResultLayout layout{Form(api::check_choice("format", options.format, {"jsonl", "pyszz", "csv"}))};
  bool is_pyszz = layout.form == Form::kJsonArray;

  Query query_of(const Case& one, const std::filesystem::path& folder = {}) const {
    Query query = options.query;
    query.repository = folder;
    query.source.only_commits = true;
    query.fix = one.fix;
    if (one.kind) query.is_vulnerability = one.kind == model::Kind::kVulnerability;
    return query;
  }

  /// All that shapes a case's result but its repository and fix. Each result carries this, so no file mixes two runs.
  Json settings_of(const Case& one) const {
    Json settings = api::ranking_settings(analyzer, query_of(one));
    if (options.filters_by_issue_date) settings["issue_date"] = one.issue_date;
    if (options.lists_affected) settings["affected"] = {{"introduced", one.introduced}};
    if (!options.tree.empty()) settings["tree"] = options.tree;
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

  TreeScan scan_tree(std::span<const Case> cases) const {
    TreeScan scan;
    const auto read = [&](const Case& one, const std::filesystem::path& folder) -> Finish {
      return [&, flaw = Investigation::State(analyzer, query_of(one, folder)).flaw()] {
        scan.index[one.id] = scan.flaws.size();
        scan.flaws.push_back(flaw);
      };
    };
    run_cases(analyzer, cases, options.cases, read,
              [&](const Case& one, const std::string& error) { scan.errors[one.id] = error; });
    scan.reports = flaw::check_tree(scan.flaws, options.tree);
    return scan;
  }

  Json result_of(const Case& one, const std::filesystem::path& folder, const TreeScan& scan) const {
    Investigation::State open(analyzer, query_of(one, folder));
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
    if (!options.tree.empty()) {
      const TreeCheck check = scan.check(one, open);
      result["tree"] = report::to_json(check)["tree"];
      for (const std::string& note : check.notes) result["notes"].push_back(note);
    }
    if (one.fix.size() > 1)
      result["fix_parts"] = api::each(api::resolve_all(open.history->repository(), one.fix), &git::ObjectId::hex);
    result["settings"] = settings_of(one);
    return result;
  }

  std::string text_of(const Json& result) const {
    // A row is made from the line, in which all text is valid UTF-8.
    const std::string line = report::to_line(result);
    return layout.form == Form::kCsv ? dataset::ResultLayout::row_of(Json::parse(line)) : line;
  }

  /// Version 0.1 never cut a repository into pieces. A file that it began is finished with the same cases.
  std::vector<Case> share_of(const dataset::Shard& shard, const std::vector<Case>& all,
                             const std::string& output) const {
    std::vector<Case> cases = shard.select(all);
    if (shard.count == 1) return cases;
    std::set<std::string> others = dataset::ResultFile::ids_in(output, layout);
    for (const Case& one : cases) others.erase(one.id);
    std::vector<Case> whole = shard.select(all, true);
    return std::ranges::any_of(whole, [&](const Case& one) { return others.contains(one.id); }) ? whole : cases;
  }

  size_t run(const std::function<void(std::string_view)>& print) const {
    const dataset::Shard own = dataset::Shard::parse(options.shard);
    analyzer.ranker(options.query.ranking);  // A bad method or model is the run's error, and not each case's.
    const std::string output = options.output == "-" ? "" : options.output;
    const std::vector<Case> cases = share_of(own, read_cases(analyzer, options.cases), output);
    std::optional<dataset::ResultFile> file;
    if (!output.empty())
      file.emplace(output, layout, cases, [&](const Case& one, const Json& old) { return objection_to(old, one); });
    std::vector<Case> pending;
    std::ranges::copy_if(cases, std::back_inserter(pending), [&](auto& one) { return !file || !file->is_done(one); });
    if (const size_t done = cases.size() - pending.size(); done > 0)
      analyzer.warn(fmt::format("{} already holds {} of the {} results", output, done, cases.size()));

    const TreeScan scan = options.tree.empty() ? TreeScan() : scan_tree(pending);
    const auto write = [&](const Case& one, const std::string& result) {
      file ? file->add(one, result) : print(layout.line(result, &one == pending.data()));
    };
    const auto work = [&](const Case& one, const std::filesystem::path& folder) -> Finish {
      return [&, result = text_of(result_of(one, folder, scan))] { write(one, result); };
    };
    const auto fail = [&](const Case& one, const std::string& error) {
      Json result = is_pyszz ? dataset::to_pyszz(one, {}) : Json{{"id", one.id_as_written()}};
      result["error"] = error;
      write(one, text_of(result));
    };
    const size_t failed = run_cases(analyzer, pending, options.cases, work, fail);
    file ? file->finish() : print(layout.ending(cases.empty()));
    if (failed > 0)
      analyzer.warn(fmt::format("{} of {} cases failed; each result's `error` says why", failed, cases.size()));
    return failed;
  }
};

size_t write_graphs(Analyzer::State& analyzer, const CaseFile& file, const std::string& output, bool all_candidates) {
  if (output == "-") throw Misuse("a graph file cannot go to standard output", "name a file with -o");
  const std::vector<Case> cases = read_cases(analyzer, file);
  model::GraphFileWriter writer(output,
                                all_candidates ? evidence::shortlist_feature_names() : evidence::feature_names());
  size_t shortlisted = 0;
  const auto work = [&](const Case& one, const std::filesystem::path& folder) -> Finish {
    const std::shared_ptr<history::History> open = analyzer.session.open(folder);
    history::History& history = *open;
    const change::Fix fix = change::fix_of(history, api::resolve_all(history.repository(), one.fix));
    if (one.inducing.empty()) throw Error("it has no `inducing` commit to learn from");
    auto example = std::make_shared<model::Example>(
        dataset::make_example(analyzer.session, history, fix, api::resolve_all(history.repository(), one.inducing),
                              one.kind.value_or(model::Kind::kVulnerability), all_candidates));
    example->id = one.id;
    example->project = one.repo;
    return [&, example] {
      writer.add(*example);
      shortlisted += example->inducing.empty() ? 0 : 1;
    };
  };
  const size_t failed = run_cases(analyzer, cases, file, work, [&](const Case& one, const std::string& error) {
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

size_t v1::extract(const Analyzer& analyzer, const CaseFile& cases, const std::string& output, bool all_candidates) {
  return analyzer.state().guarded([&] { return write_graphs(analyzer.state(), cases, output, all_candidates); });
}

}  // namespace tracevic
