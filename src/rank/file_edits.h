#pragma once

#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic {

/// What a commit did to one file, which it may have renamed.
struct FileEdit {
  std::string old_path;
  std::string path;
  DeltaKey blobs;
};

/// The files that differ between `parent` and `commit`, with renames as git finds them: the SZZ variants are defined by
/// what git shows.
std::vector<FileEdit> file_edits(History& history, const Commit& commit, const ObjectId& parent);

/// The deltas of `edits`, in their order.
std::vector<DeltaPtr> deltas_of(History& history, const std::vector<FileEdit>& edits);

}  // namespace tracevic
