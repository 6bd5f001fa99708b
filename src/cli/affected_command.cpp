#include "cli/console.h"
#include "cli/fix_arguments.h"
#include "cli/rank_arguments.h"
#include "tracevic/impact.h"

namespace tracevic::cli {

void add_affected_command(CommandLine& line) {
  struct Arguments : RunArguments {
    FixArguments fix;
    RankArguments rank;
    ImpactOptions options{.colour = wants_colour()};
    std::string format = "text";
  };
  const auto affected = std::make_shared<Arguments>();
  const auto run = [affected](const Analyzer& analyzer) {
    print(analyzer.open(affected->fix.in(affected->rank.query())).impact_as(affected->format, affected->options));
    return 0;
  };
  Command command =
      affected->add(line, "affected", "List the releases and branches that have the flaw and lack the fix", run);
  affected->fix.declare(command);
  command
      .texts("--introduced", "COMMIT", affected->options.introduced,
             "The inducing commit (default: a Fixes: trailer, else the ranker's choice)")
      .choice("--format", affected->format, {"text", "json", "osv", "cve"}, "The form of the output (default: text)")
      .flag("--explain", affected->options.explains, "Give the reason for the verdict on every tag and branch")
      .text("--id", "ID", affected->options.id, "The id of the OSV record")
      .text("--url", "URL", affected->options.url,
            "The repository's address in OSV and CVE records (default: its remote's)");
  affected->rank.declare(command);
  affected->declare(command);
  command.examples({"tracevic affected HEAD",
                    "tracevic affected fb4415d8aee6 --introduced 4a4b63daaa --format osv --id CVE-2023-38545"});
}

}  // namespace tracevic::cli
