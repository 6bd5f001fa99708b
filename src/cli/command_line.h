#pragma once

// The commands' view of CLI11, whose header takes longer to compile than all of theirs.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/usage.h"

namespace CLI {
class App;
}

namespace tracevic::cli {

enum class Need { kOptional, kRequired };

/// Declares one command's arguments. A name without a dash is positional. `hint` names the value in the help.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  Command& text(const std::string& name, const std::string& hint, std::string& value, const std::string& help,
                Need need = Need::kOptional);
  Command& texts(const std::string& name, const std::string& hint, std::vector<std::string>& values,
                 const std::string& help, Need need = Need::kOptional);
  Command& choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                  const std::string& help);
  Command& number(const std::string& name, int& value, int least, int most, const std::string& help);
  Command& flag(const std::string& name, bool& value, const std::string& help);
  Command& examples(const std::vector<std::string>& commands);

 private:
  CLI::App& app_;
};

class CommandLine {
 public:
  CommandLine();
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  /// `run` returns the exit status.
  Command add(const std::string& name, const std::string& summary, std::function<int()> run);

  /// Runs the command that the arguments name, or prints the help. Throws Misuse if they make no sense.
  int run(int count, const char* const* arguments);

  Usage usage() const;

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::pair<CLI::App*, std::function<int()>>> commands_;
};

}  // namespace tracevic::cli
