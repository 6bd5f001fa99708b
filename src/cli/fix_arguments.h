#pragma once

#include "cli/commands.h"

namespace tracevic::cli {

/// FIX... and -C
struct FixArguments {
  std::vector<std::string> fix;
  std::string repository = ".";

  void declare(Command& command) {
    command.texts("FIX", "", fix, "The commit that fixed the flaw; several are one fix in parts", Need::kRequired);
    declare_repository(command, repository);
  }
  /// `query`, with the fix named in it.
  Query in(Query query) const {
    query.repository = repository;
    query.fix = fix;
    return query;
  }
};

}  // namespace tracevic::cli
