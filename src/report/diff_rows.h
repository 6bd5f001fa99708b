#pragma once

#include <string_view>
#include <vector>

#include "git/repository.h"
#include "report/json.h"

namespace tracevic::report {

/// Which rows of a file's diff to show, each with a little context. Lines count from 1.
struct RowChoice {
  bool changes = false;
  std::vector<int> old_lines, new_lines;
  int context = 3;
  size_t most = 400;
};

/// `{"path", "rows", "cut"}`. A row is `[sign, old line, new line, text]`, with 0 for a line that one side lacks.
Json diff_rows(git::Repository& repository, const git::Change& change, const RowChoice& choice);

/// A line of code that is safe to show, with its tabs as spaces.
std::string shown_code(std::string_view line);

}  // namespace tracevic::report
