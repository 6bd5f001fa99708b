#pragma once

// The list of commands, and the arguments that several of them take.

#include "cli/command_line.h"
#include "tracevic/investigation.h"

namespace tracevic::cli {

/// Adds them all, in the order of the help.
void add_commands(CommandLine& line);

void add_find_command(CommandLine& line);
void add_affected_command(CommandLine& line);
void add_check_command(CommandLine& line);
void add_dossier_command(CommandLine& line);
void add_bisect_command(CommandLine& line);
void add_mcp_command(CommandLine& line);
void add_trailer_command(CommandLine& line);
void add_batch_command(CommandLine& line);
void add_graph_command(CommandLine& line);
void add_label_commands(CommandLine& line);

/// --jobs and --stats
struct RunArguments {
  int jobs = 0;
  bool stats = false;

  /// Adds a command. Its action gets an analyzer that reports to the console, and returns the exit status. Keep this
  /// object alive in the action.
  Command add(CommandLine& line, const std::string& name, const std::string& summary,
              const std::function<int(const Analyzer&)>& action) const;
  void declare(Command& command);
};

/// -C
void declare_repository(Command& command, std::string& repository);

}  // namespace tracevic::cli
