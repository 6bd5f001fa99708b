#include <fmt/core.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/printable.h"

namespace tracevic::cli {
namespace {

struct IndexCommand {
  std::string repository = ".";
  RunArguments running;

  int run(history::Session& session) const {
    const std::shared_ptr<history::History> history = session.open(repository);
    const history::CommitNumber commits = history->update_index()->graph().size();
    const std::filesystem::path path = history::Index::location(cache_dir(), history->repository());
    print(fmt::format("{} commits are indexed in {} ({:.1f} MB)\n", commits, report::printable(path.string()),
                      static_cast<double>(file_size(path)) / 1e6));
    return 0;
  }
};

}  // namespace

void add_index_command(CommandLine& line) {
  const auto index = std::make_shared<IndexCommand>();
  Command command =
      line.add("index", "Index a repository's history, which makes later commands faster", run_in_session(index));
  declare_repository(command, index->repository);
  index->running.declare(command);
  command.examples({"tracevic index", "TRACEVIC_CACHE_DIR=/scratch/tracevic tracevic index -C ~/src/linux"});
}

}  // namespace tracevic::cli
