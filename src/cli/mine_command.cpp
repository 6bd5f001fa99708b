#include <fmt/core.h>

#include "base/error.h"
#include "base/file.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "dataset/case_file.h"
#include "dataset/mine.h"
#include "dataset/notation.h"
#include "report/json.h"

namespace tracevic::cli {
namespace {

int64_t date_option(const std::string& option, const std::string& text, int64_t otherwise) {
  try {
    return text.empty() ? otherwise : dataset::parse_date(text);
  } catch (const Error& error) {
    throw Misuse(option + ": " + error.what());
  }
}

struct MineCommand {
  std::vector<std::string> tips;
  std::string repository = ".";
  std::string output;
  std::string name;
  std::string since;
  std::string until;
  bool any_language = false;
  bool replaces = false;
  RunArguments running;

  /// The name of the repository's folder, as it is under --repos. A symbolic link keeps its own name.
  std::string folder_name(const git::Repository& opened) const {
    std::filesystem::path folder = std::filesystem::absolute(repository).lexically_normal();
    if (!folder.has_filename()) folder = folder.parent_path();
    const std::filesystem::path& git_dir = opened.common_dir();
    if (!exists(folder / ".git") && !equivalent(folder, git_dir)) folder = git_dir;
    return (folder.filename() == ".git" ? folder.parent_path() : folder).filename();
  }

  int run(history::Session& session) const {
    dataset::MineOptions options{.any_language = any_language};
    options.since = date_option("--since", since, options.since);
    options.until = date_option("--until", until, options.until);
    if (options.since >= options.until) throw Misuse("--since must be before --until");
    if (!output.empty() && !replaces && std::filesystem::exists(output))
      throw Error(output + " already exists", "name another file, or pass --force to replace it");
    const std::shared_ptr<history::History> history = session.open(repository);
    options.tips = resolve_all(history->repository(), tips.empty() ? std::vector<std::string>{"HEAD"} : tips);

    const std::string repo = name.empty() ? folder_name(history->repository()) : name;
    const std::vector<dataset::MinedFix> fixes = dataset::mine_fixes(*history, options);
    std::string text;
    for (const auto& [fix, inducing] : fixes) {
      text += report::to_line({{"id", dataset::default_id(repo, fix.hex())},
                               {"repo", repo},
                               {"fix", fix.hex()},
                               {"kind", "bug"},
                               {"inducing", report::ids_to_json(inducing)}}) +
              '\n';
    }
    output.empty() ? print(text) : write_file(output, text);
    warn(fmt::format("cases found: {}", fixes.size()));
    return 0;
  }
};

}  // namespace

void add_mine_command(CommandLine& line) {
  const auto mine = std::make_shared<MineCommand>();
  Command command = line.add("mine", "Write labelled cases from a repository's Fixes: trailers", run_in_session(mine));
  command.texts("TIP", "", mine->tips, "The branches or commits whose history to read (default: HEAD)");
  declare_repository(command, mine->repository);
  command.text("-o,--output", "FILE", mine->output, "The case file to write (default: standard output)")
      .flag("--force", mine->replaces, "Replace that file if it exists")
      .text("--name", "NAME", mine->name, "The cases' `repo` (default: the name of the repository's folder)")
      .text("--since", "DATE", mine->since, "Only fixes committed on or after this date")
      .text("--until", "DATE", mine->until, "Only fixes committed before this date")
      .flag("--any-language", mine->any_language, "Also fixes that change no C or C++ file");
  mine->running.declare(command);
  command.examples({"tracevic mine -C ~/corpus/ovs --until 2024-01-01 -o train.jsonl",
                    "tracevic mine -C ~/corpus/ovs --since 2024-01-01 -o test.jsonl"});
}

}  // namespace tracevic::cli
