#include "cli/case_runner.h"

#include <atomic>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/console.h"
#include "dataset/corpus.h"

namespace tracevic::cli {
namespace {

struct Project {
  size_t cases = 0;
  size_t finished = 0;
  std::atomic<bool> is_checked = false;
};

}  // namespace

void CaseArguments::declare(Command& command) {
  command.text("CASES", "", cases, "A file of cases: JSON lines, a JSON array or CSV", Need::kRequired)
      .text("--repos", "DIR", repos, "The folder that holds each case's repository", Need::kRequired);
}

std::vector<dataset::Case> CaseArguments::read() const {
  if (!std::filesystem::is_directory(repos)) throw Error("--repos names no folder: " + repos);
  std::vector<dataset::Case> all = dataset::read_cases(cases);
  if (all.empty()) warn(cases + " holds no cases");
  return all;
}

size_t run_cases(
    history::Session& session, std::span<const dataset::Case> cases, const std::filesystem::path& repos,
    const std::function<Finish(const dataset::Case&, history::History&, const std::vector<git::ObjectId>& fix)>& work,
    const std::function<void(const dataset::Case&, const std::string& error)>& fail) {
  std::map<std::string, Project> projects;
  for (const dataset::Case& one : cases) ++projects[one.repo].cases;
  size_t failed = 0;
  ordered_parallel_for(cases.size(), [&](size_t i) -> Finish {
    const dataset::Case& one = cases[i];
    Finish finish;
    try {
      if (!one.error.empty()) throw Error(one.error);
      Project& project = projects.at(one.repo);
      if (!project.is_checked) dataset::check_is_repository(repos / one.repo);
      project.is_checked = true;
      const std::shared_ptr<history::History> history = session.open(repos / one.repo);
      history->expect_fixes(project.cases);
      finish = work(one, *history, resolve_all(history->repository(), one.fix));
    } catch (const std::exception& error) {
      finish = [&, message = std::string(error.what())] {
        ++failed;
        fail(one, message);
      };
    }
    return [&, i, finish] {
      finish();
      if (Project& project = projects.at(cases[i].repo); ++project.finished == project.cases)
        session.close(repos / cases[i].repo);
      show_progress("cases", i + 1, cases.size());
    };
  });
  return failed;
}

}  // namespace tracevic::cli
