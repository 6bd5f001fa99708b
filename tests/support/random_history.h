#pragma once

#include <string>
#include <vector>

#include "support/scripted_repository.h"

namespace tracevic {

/// Writes about `commits` commits on several branches, with edits, picks, renames, clean merges and merges that add
/// lines of their own. No two lines of a file are equal, so every diff has one right answer. Returns all the commits.
std::vector<git::ObjectId> write_random_history(ScriptedRepository& script, unsigned seed, int commits);

/// The regular files of a commit.
std::vector<std::string> files_in(const ScriptedRepository& script, const git::ObjectId& commit);

}  // namespace tracevic
