#include "cli/commands.h"

namespace tracevic::cli {

void add_commands(CommandLine& line) {
  add_find_command(line);
  add_affected_command(line);
  add_batch_command(line);
  add_index_command(line);
  add_graph_command(line);
  add_mine_command(line);
  add_extract_command(line);
  add_eval_command(line);
}

}  // namespace tracevic::cli
