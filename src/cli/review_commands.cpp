// The commands that lead from a guess to certainty: `dossier`, `bisect` and `mcp`.

#include <iostream>
#include <limits>

#include "cli/console.h"
#include "cli/fix_arguments.h"
#include "cli/rank_arguments.h"
#include "mcp/server.h"
#include "tracevic/dossier.h"

namespace tracevic::cli {

void add_dossier_command(CommandLine& line) {
  struct Arguments : RunArguments, DossierOptions {
    FixArguments fix;
    RankArguments rank;
    std::string format = "markdown";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    print(analyzer.open(given->fix.in(given->rank.query())).dossier_as(given->format, *given));
    return 0;
  };
  Command command = given->add(line, "dossier", "Print all that a person or a model needs to check the answer", run);
  given->fix.declare(command);
  command.choice("--format", given->format, {"markdown", "json"}, "The form of the output (default: markdown)")
      .flag("--blind", given->is_blind, "Leave out what the fix's message says about the answer");
  given->rank.declare_ranker(command);
  given->rank.declare_trace(command);
  given->declare(command);
  command.examples({"tracevic dossier HEAD | less", "tracevic dossier fb4415d8aee6 --blind > dossier.md"});
}

void add_bisect_command(CommandLine& line) {
  struct Arguments : RunArguments {
    FixArguments fix;
    RankArguments rank;
    BisectOptions options{.colour = wants_colour()};
    std::string scratch;
    std::string format = "text";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    given->options.scratch = given->scratch;
    print(analyzer.open(given->fix.in(given->rank.query())).bisect_as(given->format, given->options));
    return 0;
  };
  Command command = given->add(line, "bisect", "Find the inducing commit for certain, with a command after --", run);
  given->fix.declare(command);
  command.words_after_dashes(given->options.command)
      .choice("--format", given->format, {"text", "json"}, "The form of the output (default: text)")
      .text("--scratch", "DIR", given->scratch,
            "Check revisions out in this folder, and keep it (default: in the cache)")
      .number("--most-untestable", given->options.most_untestable, 1, std::numeric_limits<int>::max(),
              "Stop after this many revisions that cannot be tested (default: 20)");
  given->rank.declare_top(command);
  given->rank.declare_ranker(command);
  given->rank.declare_trace(command);
  given->declare(command);
  command.examples({"tracevic bisect HEAD -- ~/reproduce.sh",
                    "tracevic bisect HEAD -- sh -c 'make || exit 125; ./parser ~/crash.bin'"});
}

void add_mcp_command(CommandLine& line) {
  struct Arguments : RunArguments {
    std::string repository = ".";
    std::vector<std::string> others;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    mcp::serve(analyzer, {given->repository, given->others}, std::cin, print);
    return 0;
  };
  Command command =
      given->add(line, "mcp", "Serve read-only tools to a coding agent, by the Model Context Protocol", run);
  declare_repository(command, given->repository);
  command.texts("--allow", "DIR", given->others,
                "Another folder whose repositories, trees and patches the tools may read");
  given->declare(command);
  command.examples({"tracevic mcp -C ~/src/curl"});
}

}  // namespace tracevic::cli
