#pragma once

// Which lines of a fix the SZZ variants blame. Lines count from 0, in the file before the fix.

#include <string_view>
#include <vector>

#include "baselines/file_edits.h"

namespace tracevic::baselines {

struct SuspectLine {
  int number;
  std::string text;
  bool is_deleted;
};

enum class LineChoice {
  kDeleted,
  kDeletedCode,  // Neither blank nor only a comment.
  kWithContext,  // Also the three lines each side of code that is only added, to a function that was there before.
};

/// In ascending order. `delta` is that of `edit`.
std::vector<SuspectLine> suspect_lines(git::Repository& repository, const FileEdit& edit, const history::Delta& delta,
                                       LineChoice choice);

/// Whether the file is a test, a document or a part of the build.
bool is_outside_product(std::string_view path);

}  // namespace tracevic::baselines
