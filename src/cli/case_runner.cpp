#include "cli/case_runner.h"

#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/console.h"

namespace tracevic {

void CaseArguments::declare(Command& command) {
  command.text("CASES", "", cases, "A file of cases", Presence::kRequired)
      .text("--repos", "DIR", repos, "The folder that holds each case's repository", Presence::kRequired);
}

size_t run_cases(Session& session, std::span<const Case> cases, const std::filesystem::path& repos,
                 const std::function<Finish(const Case&, History&, const std::vector<ObjectId>& fix)>& work,
                 const std::function<void(const Case&, const std::string& error)>& fail) {
  std::map<std::string, size_t> cases_of_repo;
  for (const Case& one : cases) ++cases_of_repo[one.repo];
  size_t failed = 0;
  ordered_parallel_for(cases.size(), [&](size_t i) -> Finish {
    const Case& one = cases[i];
    Finish finish;
    try {
      if (!one.error.empty()) throw Error(one.error);
      const std::shared_ptr<History> history = session.open(repos / one.repo);
      history->expect_fixes(cases_of_repo.at(one.repo));
      finish = work(one, *history, resolve_all(history->repository(), one.fix));
    } catch (const std::exception& error) {
      finish = [&, message = std::string(error.what())] {
        ++failed;
        fail(one, message);
      };
    }
    return [&, i, finish] {
      finish();
      show_progress("cases", i + 1, cases.size());
    };
  });
  return failed;
}

}  // namespace tracevic
