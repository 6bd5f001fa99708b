#pragma once

// The environment that this program hands on to git.

namespace tracevic::cli {

/// Drops the variables that would change what git's plumbing reads or writes. Call it before any thread starts.
void prepare_git_environment();

/// Drops the variables that name a repository, as in a git hook, so that one named on the command line counts.
void forget_inherited_repository();

}  // namespace tracevic::cli
