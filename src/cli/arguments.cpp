#include "cli/arguments.h"

#include <chrono>
#include <cstdio>
#include <limits>

#include "base/parallel.h"
#include "cli/console.h"
#include "cli/heap.h"
#include "dataset/notation.h"
#include "report/json.h"

namespace tracevic::cli {
namespace {

constexpr int kMostJobs = 256;
constexpr std::chrono::seconds kSlow{2};

report::Json to_json(const history::Work& work) {
  report::Json stats;
  for (size_t i = 0; i < history::kCounterNames.size(); ++i)
    stats["counts"][std::string(history::kCounterNames[i])] = work[static_cast<history::Counter>(i)];
  for (size_t i = 0; i < history::kStageNames.size(); ++i)
    stats["seconds"][std::string(history::kStageNames[i])] = work.seconds(static_cast<history::Stage>(i));
  return stats;
}

}  // namespace

void declare_repository(Command& command, std::string& repository) {
  command.text("-C", "REPO", repository, "The repository, or a folder in it (default: here)");
}

void FixArguments::declare(Command& command) {
  command.texts("FIX", "", fix, "The commit that fixed the flaw; several are one fix in parts", Need::kRequired);
  declare_repository(command, repository);
}

void RankArguments::declare(Command& command) {
  command
      .number("--top", top, 0, std::numeric_limits<int>::max(), "How many candidates to list; 0 lists all (default: 5)")
      .choice("--kind", kind, {"vulnerability", "bug"}, "What was fixed (default: vulnerability)")
      .text("--model", "FILE", model, "A trained model to use in place of the built-in one");
}

void RankArguments::declare_method(Command& command) {
  command.choice("--method", method, {baselines::kMethodNames.begin(), baselines::kMethodNames.end()},
                 "The ranker, or a variant of SZZ (default: tracevic)");
}

baselines::Ranker RankArguments::ranker() const {
  return baselines::Ranker(static_cast<baselines::Method>(std::ranges::find(baselines::kMethodNames, method) -
                                                          baselines::kMethodNames.begin()),
                           model);
}

rank::FindOptions RankArguments::options() const {
  return {kind == "bug" ? model::Kind::kBug : model::Kind::kVulnerability, static_cast<size_t>(top)};
}

void RunArguments::declare(Command& command) {
  command.number("-j,--jobs", jobs, 1, kMostJobs, "Threads to use (default: one for each core)")
      .flag("--stats", stats, "Print work counters and the time of each stage, as JSON on standard error");
}

int RunArguments::run(const std::function<int(history::Session&)>& work) const {
  prepare_heap();
  history::Session session(cache_dir(), show_progress);
  const auto start = std::chrono::steady_clock::now();
  int status = 0;
  with_jobs(jobs, [&] { status = work(session); });
  if (session.work()[history::Counter::kUnindexedRepositories] > 0 &&
      std::chrono::steady_clock::now() - start > kSlow) {
    warn("this was slow for want of an index; run `tracevic index` once in the repository");
  }
  if (stats) std::fputs((report::to_line(to_json(session.work())) + '\n').c_str(), stderr);
  return status;
}

std::vector<git::ObjectId> resolve_all(git::Repository& repository, const std::vector<std::string>& revisions) {
  std::vector<git::ObjectId> ids;
  ids.reserve(revisions.size());
  for (const std::string& revision : revisions) ids.push_back(repository.resolve(dataset::revision_in(revision)));
  return ids;
}

}  // namespace tracevic::cli
