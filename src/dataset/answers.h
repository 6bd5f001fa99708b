#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tracevic {

/// What evaluation needs of one result. Commits are ids in lower case. A failed case has an empty answer.
struct Answer {
  std::vector<std::string> ranking;
  std::optional<double> probability;  // Of the first.
  std::vector<std::string> selected;
  std::vector<std::vector<std::string>> chains;  // For each root-cause line, best first.
  std::optional<std::vector<std::string>> affected;
};

/// By the case's id.
using Answers = std::map<std::string, Answer>;

/// Reads the output of `tracevic batch` in either format, or of pyszz. Throws Error for a line that is no result, and
/// for two results for one case unless the first is a failure.
Answers read_answers(const std::filesystem::path& path);

}  // namespace tracevic
