#include "bisect/bisect.h"

#include <fmt/core.h>

#include <csignal>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "bisect/scratch.h"
#include "history/commit_graph.h"

namespace tracevic::bisect {
namespace {

namespace fs = std::filesystem;

constexpr int kUntestableStatus = 125;
constexpr std::array<int, 7> kCrashes{SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

// The weight that the ranker's probabilities leave to the other commits that touched the fixed files, and to all
// commits, at the least. It bounds what a sure but wrong ranking costs.
constexpr double kLeastForCandidates = 0.06;
constexpr double kLeastForAll = 0.03;

/// The history up to just before the fix, as a Search wants it.
struct Past {
  std::vector<git::ObjectId> ids;
  std::vector<Search::Commit> commits;
  git::ObjectId last_of_fix;  // The newest commit of the fix, or else the base of its patches.
};

/// It makes a graph of its own and does not use the index, whose numbering depends on how it grew.
Past read_past(history::History& history, const change::Fix& fix) {
  std::vector<git::ObjectId> tips;
  tips.reserve(fix.parts.size());
  for (const change::Part& part : fix.parts) {
    if (!part.base()) throw Error("the fix has no parent here, so there is nothing to bisect");
    tips.push_back(part.is_committed() ? part.commit->id : part.base());
  }
  history::CommitGraph graph;
  graph.extend(history.repository(), tips);
  history::CommitNumber first = graph.size(), last = 0;
  for (const change::Part& part : fix.parts) {
    first = std::min(first, *graph.find(part.base()));
    last = std::max(last, *graph.find(part.is_committed() ? part.commit->id : part.base()));
  }
  std::vector<bool> is_before(first + 1);
  is_before[first] = true;
  for (history::CommitNumber commit = first + 1; commit-- > 0;) {
    for (const history::CommitNumber parent : graph.parents(commit))
      is_before[parent] = is_before[parent] || is_before[commit];
  }
  Past past{.last_of_fix = graph.id(last)};
  std::vector<int> places(first + 1);
  for (history::CommitNumber commit = 0; commit <= first; ++commit) {
    if (!is_before[commit]) continue;
    places[commit] = static_cast<int>(past.ids.size());
    past.ids.push_back(graph.id(commit));
    std::vector<int>& parents = past.commits.emplace_back().parents;
    for (const history::CommitNumber parent : graph.parents(commit)) parents.push_back(places[parent]);
  }
  return past;
}

void add_weights(const rank::Ranking& ranking, Past& past) {
  const double none = ranking.none.value_or(1);
  std::unordered_map<git::ObjectId, double> weights;
  for (const auto& [id, probability] : ranking.shortlist) weights[id] = probability;
  if (ranking.facts) {
    // The candidates are in order of promise.
    const std::vector<evidence::Candidate>& candidates = ranking.facts->candidates;
    double total = 0;
    for (size_t i = 0; i < candidates.size(); ++i) total += 1.0 / static_cast<double>(i + 4);
    for (size_t i = 0; i < candidates.size(); ++i)
      weights[candidates[i].id] += (kLeastForCandidates + none / 2) / static_cast<double>(i + 4) / total;
  }
  const double each = (kLeastForAll + none / 2) / static_cast<double>(past.ids.size());
  for (size_t i = 0; i < past.ids.size(); ++i) {
    const auto found = weights.find(past.ids[i]);
    past.commits[i].weight = each + (found == weights.end() ? 0 : found->second);
  }
}

/// A relative path to a script means the one in each revision if the project has it, and otherwise the user's own.
Program locate(Program command, git::Repository& repository, const git::ObjectId& before) {
  std::string& name = command.words.front();
  const fs::path path(name);
  if (path.has_parent_path() && path.is_relative() && exists(path) &&
      !repository.file(before, path.lexically_normal().string()))
    name = fs::absolute(path);
  forget_repository(command);
  command.keeps_output = false;
  return command;
}

/// Results are kept under this. It changes with the fix, the command, and any script or input that the command names.
std::string key_of(const Program& command, const change::Fix& fix) {
  constexpr uintmax_t kLargestRead = 64U << 20U;
  uint64_t key = change::digest_of(fix);
  for (const std::string& word : command.words) {
    std::error_code no_file;
    key = hash_mix(key, hash_text(word));
    if (fs::is_regular_file(word, no_file) && fs::file_size(word) <= kLargestRead)
      key = hash_mix(key, hash_text(read_file(word)));
  }
  return fmt::format("{:016x}", key);
}

Result result_of(const Ending& ending) {
  const bool has_exited = ending.kind == Ending::Kind::kExited;
  if (ending.succeeded()) return Result::kGood;
  if (ending.kind == Ending::Kind::kNotStarted || (has_exited && ending.number == kUntestableStatus))
    return Result::kUntestable;
  // A shell reports its child's death by a signal as 128 more.
  const int signal = has_exited ? ending.number - 128 : ending.number;
  if ((has_exited && ending.number < 128) || std::ranges::count(kCrashes, signal) > 0) return Result::kBad;
  throw Error("the command " + ending.describe() + ", which ends the search", "run it again to resume");
}

class Bisection {
 public:
  Bisection(history::History& history, const change::Fix& fix, const Past& past, const Options& options)
      : options_(options),
        command_(locate(options.command, history.repository(), past.ids.back())),
        scratch_(history, options.folder, past.ids.back(), key_of(command_, fix)) {
    command_.folder = scratch_.tree();
    command_.set_variable("PWD", command_.folder);
    if (!scratch_.results().empty()) {
      options.say(fmt::format("resuming after {} runs", scratch_.results().size() + 1));
      return;
    }
    // Neither result is kept unless both are right, since the user must then change the command.
    scratch_.check_out(past.ids.back());
    expect(Result::kBad, past.ids.back().hex(), "just before the fix", "status 1 to 127, but not 125");
    scratch_.check_out(past.last_of_fix, fix);
    const bool is_committed = std::ranges::all_of(fix.parts, &change::Part::is_committed);
    expect(Result::kGood, is_committed ? past.last_of_fix.hex() : "", "with the fix", "status 0");
    scratch_.record("before-and-after", Result::kGood);
  }

  Result test(const git::ObjectId& commit) {
    ++runs_;
    if (const auto known = scratch_.results().find(commit.hex()); known != scratch_.results().end())
      return known->second;
    scratch_.check_out(commit);
    const Result result = result_of(run_at(commit.hex()));
    scratch_.record(commit.hex(), result);
    options_.say(fmt::format("run {}: {} is {}", runs_, commit.short_hex(), kResultNames[static_cast<size_t>(result)]));
    return result;
  }

  /// Returns the number of runs.
  int finish() {
    scratch_.finish(options_.keeps_folder);
    return runs_;
  }

 private:
  Ending run_at(const std::string& commit) {
    command_.set_variable("TRACEVIC_COMMIT", commit);
    return run_to_end(command_);
  }

  void expect(Result wanted, const std::string& commit, std::string_view when, std::string_view status) {
    const Ending ending = run_at(commit);
    if (result_of(ending) != wanted) {
      throw Error(fmt::format("{}, the command {}, so it does not reproduce this flaw", when, ending.describe()),
                  fmt::format("it must give {} there; try it in {}", status, command_.folder.string()));
    }
    options_.say(fmt::format("{}, the command {}, as it should", when, ending.describe()));
  }

  const Options& options_;
  Program command_;
  Scratch scratch_;
  int runs_ = 2;
};

}  // namespace

Outcome run(history::History& history, const rank::Ranking& ranking, const Options& options) {
  Past past = read_past(history, ranking.fix);
  add_weights(ranking, past);
  Bisection bisection(history, ranking.fix, past, options);
  Search search(std::move(past.commits));
  int untestable = 0;
  std::optional<int> next;
  while ((next = search.next()) && untestable < options.most_untestable) {
    const Result result = bisection.test(past.ids[*next]);
    untestable += result == Result::kUntestable ? 1 : 0;
    search.record(*next, result);
  }
  Outcome outcome{.is_confirmed = search.is_confirmed(), .runs = bisection.finish()};
  for (const int suspect : search.suspects()) outcome.suspects.push_back(past.ids[suspect]);
  if (next) outcome.notes.push_back(fmt::format("the search stopped after {} untestable revisions", untestable));
  if (outcome.is_confirmed && history.repository().is_cut_off(outcome.suspects.front())) {
    outcome.is_confirmed = false;
    outcome.notes.emplace_back("the flaw is as old as this shallow clone; deepen it with `git fetch --unshallow`");
  }
  return outcome;
}

}  // namespace tracevic::bisect
