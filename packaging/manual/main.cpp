// usage: write_manual FILE
// Writes FILE, which is tracevic.1, tracevic.bash or tracevic.zsh, from the template FILE.in.

#include <iostream>
#include <map>

#include "base/file.h"
#include "cli/commands.h"
#include "manual.h"

int main(int count, char** arguments) try {
  using namespace tracevic;
  using namespace tracevic::cli;
  if (count != 2) throw std::invalid_argument("usage: write_manual FILE");
  const std::string file = arguments[1];
  const std::map<std::string, std::string (*)(const Usage&)> writers{
      {"tracevic.1", man_page_commands}, {"tracevic.bash", bash_commands}, {"tracevic.zsh", zsh_commands}};
  CommandLine line;
  add_commands(line);

  constexpr std::string_view kGap = "%COMMANDS%\n";
  std::string text = read_file(file + ".in");
  write_file(file, text.replace(text.find(kGap), kGap.size(), writers.at(file)(line.usage())));
} catch (const std::exception& error) {
  std::cerr << "write_manual: " << error.what() << '\n';
  return 1;
}
