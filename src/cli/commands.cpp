#include "cli/commands.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "cli/console.h"
#include "cli/process.h"
#include "tracevic/environment.h"

namespace tracevic::cli {
namespace {

constexpr int kMostJobs = 256;

void add_index_command(CommandLine& line) {
  struct Arguments : RunArguments {
    std::string repository = ".";
  };
  const auto index = std::make_shared<Arguments>();
  const auto run = [index](const Analyzer& analyzer) {
    const auto [path, commits] = analyzer.index(index->repository);
    print(fmt::format("{} commits are indexed in {} ({:.1f} MB)\n", commits, printable(path.string()),
                      static_cast<double>(file_size(path)) / 1e6));
    return 0;
  };
  Command command = index->add(line, "index", "Index all of a repository's history now, and not query by query", run);
  declare_repository(command, index->repository);
  index->declare(command);
  command.examples({"tracevic index", "TRACEVIC_CACHE_DIR=/scratch/tracevic tracevic index -C ~/src/linux"});
}

}  // namespace

void add_commands(CommandLine& line) {
  add_find_command(line);
  add_affected_command(line);
  add_check_command(line);
  add_dossier_command(line);
  add_bisect_command(line);
  add_mcp_command(line);
  add_trailer_command(line);
  add_batch_command(line);
  add_index_command(line);
  add_graph_command(line);
  add_label_commands(line);
}

Command RunArguments::add(CommandLine& line, const std::string& name, const std::string& summary,
                          const std::function<int(const Analyzer&)>& action) const {
  return line.add(name, summary, [this, action] {
    Analyzer::Settings settings = usual_settings(std::getenv);
    settings.jobs = jobs;
    settings.on_progress = show_progress;
    settings.on_warning = warn;
    settings.environment = first_environment();
    const Analyzer analyzer(settings);
    const int status = action(analyzer);
    if (stats) std::fputs((analyzer.stats() + '\n').c_str(), stderr);
    return status;
  });
}

void RunArguments::declare(Command& command) {
  command.number("-j,--jobs", jobs, 1, kMostJobs, "Threads to use (default: one for each core)")
      .flag("--stats", stats, "Print work counters and the time of each stage, as JSON on standard error");
}

void declare_repository(Command& command, std::string& repository) {
  repository.clear();  // Without -C, variables such as GIT_DIR count, as they do for git.
  command.text("-C", "REPO", repository, "The repository, or a folder in it (default: here)");
}

}  // namespace tracevic::cli
