// The commands for files of cases: `batch`, and `mine`, `extract` and `eval`.

#include <algorithm>
#include <limits>

#include "base/file.h"
#include "cli/console.h"
#include "cli/rank_arguments.h"
#include "tracevic/cases.h"

namespace tracevic::cli {
namespace {

constexpr int kMostResamples = 100'000;

void declare_cases(Command& command, CaseFile& cases) {
  command.text("CASES", "", cases.path, "A file of cases: JSON lines, a JSON array, CSV or links", Need::kRequired)
      .text("--repos", "DIR", cases.repos, "The folder that holds each case's repository", Need::kRequired)
      .flag("--clone", cases.clones, "Clone the repositories that are missing there, where a case gives a link");
}

void add_mine_command(CommandLine& line) {
  struct Arguments : RunArguments, MineOptions {
    std::string output;
    bool replaces = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    if (given->output == "-") given->output.clear();
    if (!given->output.empty() && !given->replaces && std::filesystem::exists(given->output))
      throw Failure(given->output + " already exists", "name another file, or pass --force to replace it");
    const std::string text = mine(analyzer, *given);
    given->output.empty() ? print(text) : write_file(given->output, text);
    warn("cases found: " + std::to_string(std::ranges::count(text, '\n')));
    return 0;
  };
  Command command = given->add(line, "mine", "Write labelled cases from commit messages that name a cause", run);
  command.texts("TIP", "", given->tips, "The branches or commits whose history to read (default: HEAD)");
  declare_repository(command, given->repository);
  command.text("-o,--output", "FILE", given->output, "The case file to write (default: standard output)")
      .flag("--force", given->replaces, "Replace that file if it exists")
      .text("--name", "NAME", given->name, "The cases' `repo` (default: the name of the repository's folder)")
      .text("--since", "DATE", given->since, "Only fixes committed on or after this date")
      .text("--until", "DATE", given->until, "Only fixes committed before this date")
      .flag("--any-language", given->any_language, "Also fixes that change no file in a known language");
  given->declare(command);
  command.examples({"tracevic mine -C ~/corpus/ovs --until 2024-01-01 -o train.jsonl",
                    "tracevic mine -C ~/corpus/ovs --since 2024-01-01 -o test.jsonl"});
}

void add_extract_command(CommandLine& line) {
  struct Arguments : RunArguments, CaseFile {
    std::string output;
    bool all_candidates = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    return extract(analyzer, *given, given->output, given->all_candidates) > 0 ? 1 : 0;
  };
  Command command = given->add(line, "extract", "Write the graphs of labelled cases for tracevic-train", run);
  declare_cases(command, *given);
  command.text("-o,--output", "FILE", given->output, "The graph file to write", Need::kRequired);
  command.flag("--all-candidates", given->all_candidates, "Write what the shortlist is learned from instead");
  given->declare(command);
  command.examples({"tracevic extract train.jsonl --repos ~/corpus -o train.graphs"});
}

void add_eval_command(CommandLine& line) {
  struct Arguments : EvalOptions {
    std::string format = "text";
  };
  const auto eval = std::make_shared<Arguments>();
  const auto run = [eval] {
    print(comparisons_as(evaluate(Analyzer({.on_warning = warn}), *eval), eval->format, wants_colour()));
    return 0;
  };
  line.add("eval", "Score results against labelled cases, several side by side", run)
      .text("CASES", "", eval->cases, "A file of cases, each with its `inducing` commits", Need::kRequired)
      .texts("RESULTS", "", eval->results, "Files that `batch` or pyszz wrote", Need::kRequired)
      .choice("--format", eval->format, {"text", "json"}, "The form of the output (default: text)")
      .flag("--by-repo", eval->by_repo, "Score each repository apart")
      .flag("--count-rejected", eval->counts_rejected, "Count the cases' `rejected` commits as true too")
      .text("--tags", "FILE", eval->tags, "The tags that the labels cover (default: tags.json beside CASES, or all)")
      .number("--bootstrap", eval->resamples, 0, kMostResamples,
              "Resamples behind each 95% interval; 0 gives none (default: 1000)")
      .number("--seed", eval->seed, 0, std::numeric_limits<int>::max(), "Seeds the resampling (default: 1)")
      .examples({"tracevic eval cases.jsonl tracevic.jsonl b-szz.jsonl",
                 "tracevic eval cases.jsonl results.jsonl --by-repo --format json"});
}

}  // namespace

void add_label_commands(CommandLine& line) {
  add_mine_command(line);
  add_extract_command(line);
  add_eval_command(line);
}

void add_batch_command(CommandLine& line) {
  struct Arguments : RunArguments, BatchOptions {
    RankArguments rank;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    given->query = given->rank.query();
    return batch(analyzer, *given, print) > 0 ? 1 : 0;
  };
  Command command = given->add(line, "batch", "Analyse a file of cases, printing one JSON line for each", run);
  declare_cases(command, given->cases);
  given->rank.declare_for_cases(command);
  command.text("-o,--output", "FILE", given->output, "Write to this file, continuing an interrupted run")
      .text("--shard", "I/N", given->shard, "Do only the I-th of N shares of the cases, counting from 1")
      .choice("--format", given->format, {"jsonl", "csv", "pyszz"}, "The form of the output (default: jsonl)")
      .flag("--affected", given->lists_affected, "List each case's affected releases too")
      .text("--tree", "PATH", given->tree, "Say too whether this folder or archive has each case's flaw")
      .flag("--issue-date-filter", given->filters_by_issue_date, "Drop commits authored after each case's issue date");
  given->declare(command);
  command.examples({"tracevic batch cases.jsonl --repos ~/corpus -o results.jsonl",
                    "tracevic batch bug-fixes.json --repos ~/corpus --method r-szz --format pyszz"});
}

}  // namespace tracevic::cli
