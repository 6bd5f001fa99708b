#pragma once

#include "cli/commands.h"

namespace tracevic::cli {

/// --top, --kind, --model and --method. find_command.cpp defines them.
struct RankArguments {
  int top = static_cast<int>(Query().top);
  std::string kind = "vulnerability";
  std::string model;
  RankOptions options;

  /// For a command that opens one fix.
  void declare(Command& command);
  void declare_method(Command& command);
  /// Only those that can hold for a whole file of cases, with the method.
  void declare_for_cases(Command& command) {
    declare(command);
    declare_method(command);
  }
  /// With no repository or fix yet.
  Query query() const;
};

}  // namespace tracevic::cli
