#pragma once

#include "cli/commands.h"

namespace tracevic::cli {

/// How to rank, and who reviews the ranking. find_command.cpp defines the functions.
struct RankArguments {
  int top = static_cast<int>(Query().top);
  std::string kind = "vulnerability";
  std::string model, trace;
  RankOptions options;

  /// For a command that reports on one fix.
  void declare(Command& command);
  /// Those that can hold for a whole file of cases. A reviewer's failure fails its case, so that it can be tried again.
  void declare_for_cases(Command& command);
  void declare_top(Command& command);
  void declare_ranker(Command& command);
  void declare_trace(Command& command);
  void declare_reviewer(Command& command);
  void declare_method(Command& command);

  /// With no repository or fix yet.
  Query query() const;
};

}  // namespace tracevic::cli
