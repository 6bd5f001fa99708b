// The commands that print a ranking: `find` and `graph`.

#include <limits>

#include "base/file.h"
#include "cli/console.h"
#include "cli/fix_arguments.h"
#include "cli/rank_arguments.h"

namespace tracevic::cli {

void RankArguments::declare(Command& command) {
  declare_top(command);
  declare_ranker(command);
  declare_trace(command);
  declare_reviewer(command);
}

void RankArguments::declare_for_cases(Command& command) {
  declare_top(command);
  declare_ranker(command);
  declare_method(command);
  declare_reviewer(command);
  options.review_must_succeed = true;
}

void RankArguments::declare_top(Command& command) {
  command.number("--top", top, 0, std::numeric_limits<int>::max(),
                 "How many candidates to list; 0 lists all (default: 5)");
}

void RankArguments::declare_ranker(Command& command) {
  command.choice("--kind", kind, {"vulnerability", "bug"}, "What was fixed (default: vulnerability)")
      .text("--model", "FILE", model, "A trained model to use in place of the built-in one");
}

void RankArguments::declare_trace(Command& command) {
  command.text("--trace", "FILE", trace, "A stack trace of the crash, whose frames are traced too");
}

void RankArguments::declare_reviewer(Command& command) {
  constexpr int kSecondsInDay = 86'400;
  command
      .text("--reviewer", "COMMAND", options.reviewer, "A shell command that reads the dossier and chooses the answer")
      .number("--review-below", options.review_below, 0, 100,
              "Ask it only below this percentage for the first candidate; 100 always asks (default: 90)")
      .number("--review-timeout", options.review_timeout, 1, kSecondsInDay, "Seconds that it may take (default: 600)");
}

void RankArguments::declare_method(Command& command) {
  command.choice("--method", options.method, ranking_methods(), "The ranker, or a variant of SZZ (default: tracevic)");
}

Query RankArguments::query() const {
  Query made{.is_vulnerability = kind != "bug", .top = static_cast<size_t>(top), .ranking = options};
  made.ranking.model = model;
  // The newline keeps an empty file from passing for no trace at all.
  if (!trace.empty()) made.ranking.trace = read_file(trace) + '\n';
  return made;
}

namespace {

struct Arguments : RunArguments {
  FixArguments fix;
  RankArguments rank;
  std::string format;
};

}  // namespace

void add_find_command(CommandLine& line) {
  const auto find = std::make_shared<Arguments>(Arguments{.format = "text"});
  const auto run = [find](const Analyzer& analyzer) {
    print(analyzer.open(find->fix.in(find->rank.query())).findings_as(find->format, wants_colour()));
    return 0;
  };
  Command command = find->add(line, "find", "Rank the commits that may have introduced what a fix repairs", run);
  find->fix.declare(command);
  find->rank.declare(command);
  find->rank.declare_method(command);
  command.choice("--format", find->format, {"text", "json", "html"}, "The form of the output (default: text)");
  find->declare(command);
  command.examples({"tracevic find HEAD", "tracevic find fb4415d8aee6 -C ~/src/curl --top 10 --format json"});
}

void add_graph_command(CommandLine& line) {
  const auto graph = std::make_shared<Arguments>(Arguments{.rank = {.top = 0}, .format = "json"});
  const auto run = [graph](const Analyzer& analyzer) {
    print(analyzer.open(graph->fix.in(graph->rank.query())).graph_as(graph->format));
    return 0;
  };
  Command command = graph->add(line, "graph", "Print the temporal graph that the ranker sees for a fix", run);
  graph->fix.declare(command);
  command.choice("--format", graph->format, {"json", "dot"}, "The form of the output (default: json)")
      .text("--model", "FILE", graph->rank.model, "A trained model to score the lines with");
  graph->declare(command);
  command.examples({"tracevic graph HEAD --format dot | dot -Tsvg > graph.svg"});
}

}  // namespace tracevic::cli
