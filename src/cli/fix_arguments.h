#pragma once

#include "cli/commands.h"
#include "cli/console.h"

namespace tracevic::cli {

/// FIX..., the other ways to name a fix, and -C
struct FixArguments {
  std::vector<std::string> fix;
  std::string repository, advisories;
  FixOptions options;

  void declare(Command& command) {
    command.texts(
        "FIX", "", fix,
        "The fix: a commit, a range A..B, a link, a patch file (- is standard input) or an OSV or CVE record; "
        "several are one fix in parts");
    declare_repository(command, repository);
    command.flag("--staged", options.is_staged, "The fix is what `git add` has staged")
        .flag("--worktree", options.is_worktree, "The fix is all that is changed in tracked files")
        .text("--base", "COMMIT", options.base, "What a patch or an uncommitted fix is a change to (default: HEAD)")
        .texts("--path", "GLOB", options.paths, "Only these files are part of the fix")
        .text("--advisories", "DIR", advisories, "A folder of OSV or CVE records, so that FIX can be an advisory's id");
  }
  /// `query`, with the fix named in it.
  Query in(Query query) const {
    query.repository = repository;
    query.fix = fix;
    query.source = options;
    query.source.advisories = advisories;
    for (const std::string& entry : fix) {
      if (entry == "-" && !query.source.input) query.source.input = read_input();
    }
    return query;
  }
};

}  // namespace tracevic::cli
