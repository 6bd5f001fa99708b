#pragma once

#include "cli/command_line.h"

namespace tracevic::cli {

/// Adds them all, in the order of the help.
void add_commands(CommandLine& line);

void add_find_command(CommandLine& line);
void add_affected_command(CommandLine& line);
void add_batch_command(CommandLine& line);
void add_index_command(CommandLine& line);
void add_graph_command(CommandLine& line);
void add_mine_command(CommandLine& line);
void add_extract_command(CommandLine& line);
void add_eval_command(CommandLine& line);

}  // namespace tracevic::cli
