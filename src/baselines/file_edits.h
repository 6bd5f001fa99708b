#pragma once

#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::baselines {

/// What a commit did to one file, which it may have renamed.
struct FileEdit {
  std::string old_path;
  std::string path;
  history::DeltaKey blobs;
};

/// The files that differ between `parent` and `commit`, with renames as git finds them: the SZZ variants are defined by
/// what git shows.
std::vector<FileEdit> file_edits(history::History& history, const git::Commit& commit, const git::ObjectId& parent);

/// The same for given changes. Renames are found only if they are a commit's.
std::vector<FileEdit> file_edits(history::History& history, const history::Changes& changes,
                                 const git::ObjectId& commit, const git::ObjectId& parent);

/// The deltas of `edits`, in their order.
std::vector<history::DeltaPtr> deltas_of(history::History& history, const std::vector<FileEdit>& edits);

}  // namespace tracevic::baselines
