#pragma once

// The forms of a fix other than whole commits: a range, the staged changes, the work tree, patch files, and some of the
// files of any of them. Nothing is written to the repository.

#include <span>
#include <string>
#include <vector>

#include "change/fix.h"

namespace tracevic::change {

/// Which files of a fix count. Globs start at the top of the repository, `*` matches slashes too, and a folder stands
/// for all that is in it. With no globs, every file counts.
struct PathFilter {
  std::vector<std::string> globs;

  bool keeps(const std::string& path) const;
};

/// Drops the files that `filter` does not keep, and the parts that are left with none. Throws if that is all of them.
void keep_only(Fix& fix, const PathFilter& filter);

/// The commits of "A..B" that are no merges, oldest first. Throws if there are none, or too many to be one fix.
std::vector<git::ObjectId> commits_in_range(git::Repository& repository, std::string_view range);

/// How git's index differs from `base`. Throws if it does not.
Part staged_part(history::History& history, const git::ObjectId& base);
/// How the tracked files in the work tree differ from `base`. Throws if they do not.
Part worktree_part(history::History& history, const git::ObjectId& base);

/// A diff, a mail from `git format-patch`, or a mailbox of them.
struct PatchFile {
  std::string name;  // For messages.
  std::string text;
};

/// What the patches do to `base` when they are applied in turn. If one does not apply, the Error says where, and its
/// hint names a base on which all do.
Part patch_part(history::History& history, const git::ObjectId& base, std::span<const PatchFile> files,
                const PathFilter& filter);

}  // namespace tracevic::change
