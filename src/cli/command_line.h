#pragma once

// This folder is the program: a thin shell around include/tracevic/. Each command file declares its commands'
// arguments and calls the library; commands.h lists them; console.h and process.h deal with the terminal and the
// system. This header is the commands' view of CLI11, whose own header takes longer to compile than all of theirs.
//
//   line.add("find", "Rank the commits", [=] { return find->run(); }).flag("--stats", find->stats, "Print counters");

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace tracevic::cli {

/// The declarations as plain values, from which the man page and the shell completions are written.
struct Usage {
  struct Parameter {
    std::vector<std::string> flags;    // Such as "-o" and "--output"; none if it is positional.
    std::string value;                 // How the help names its value, such as "FILE"; empty if it takes none.
    std::vector<std::string> choices;  // All the values that it accepts, if they can be listed.
    std::string help;
    bool is_required = false;
    bool repeats = false;
  };

  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> examples;
  std::vector<Usage> commands;
};

enum class Need { kOptional, kRequired };

/// Declares one command's arguments. A name without a dash is positional. `hint` names the value in the help.
class Command {
 public:
  struct Declared {
    CLI::App* app;
    std::function<int()> run{};
    std::vector<std::string>* last_words = nullptr;
  };
  explicit Command(Declared& declared) : declared_(declared), app_(*declared.app) {}

  Command& text(const std::string& name, const std::string& hint, std::string& value, const std::string& help,
                Need need = Need::kOptional);
  Command& texts(const std::string& name, const std::string& hint, std::vector<std::string>& values,
                 const std::string& help, Need need = Need::kOptional);
  Command& choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                  const std::string& help);
  Command& number(const std::string& name, int& value, int least, int most, const std::string& help);
  Command& flag(const std::string& name, bool& value, const std::string& help);
  /// Takes all that follows `--`, unread.
  Command& words_after_dashes(std::vector<std::string>& words);
  Command& examples(const std::vector<std::string>& commands);

 private:
  Declared& declared_;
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

  /// Runs the command that the arguments name, or prints the help. Throws InvalidRequest if they make no sense.
  int run(int count, const char* const* arguments);

  Usage usage() const;

 private:
  std::unique_ptr<CLI::App> app_;
  std::list<Command::Declared> commands_;
};

}  // namespace tracevic::cli
