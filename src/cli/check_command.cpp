#include "cli/console.h"
#include "cli/fix_arguments.h"
#include "tracevic/check.h"

namespace tracevic::cli {

void add_check_command(CommandLine& line) {
  constexpr int kNotClear = 3;
  struct Arguments : RunArguments {
    FixArguments fix;
    std::string tree;
    std::string format = "text";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Analyzer& analyzer) {
    const TreeCheck check = analyzer.open(given->fix.in({})).check(given->tree);
    print(check_as(check, given->format, wants_colour()));
    return check.is_clear() ? 0 : kNotClear;
  };
  Command command =
      given->add(line, "check", "Say whether a folder or an archive has the flaw that a fix repairs", run);
  given->fix.declare(command);
  command.text("--tree", "PATH", given->tree, "The folder, or the tar or zip file, to look in", Need::kRequired)
      .choice("--format", given->format, {"text", "json", "sarif"}, "The form of the output (default: text)");
  given->declare(command);
  command.examples({"tracevic check eff308af425b -C ~/src/zlib --tree ~/src/sudo",
                    "tracevic check HEAD --tree vendor.tar.gz --format sarif"});
}

}  // namespace tracevic::cli
