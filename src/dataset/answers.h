#pragma once

// Results as `eval` reads them, and as the scripts that were written for pyszz do.

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/case_file.h"
#include "git/object_id.h"

namespace tracevic::dataset {

constexpr const char* kPyszzAnswer = "inducing_commit_hash";
constexpr const char* kPyszzFix = "fix_commit_hash";

/// The case's own fields, behind its id and with pyszz's names for the repository and the fix, and then the answer.
Record::Fields to_pyszz(const Case& one, std::span<const git::ObjectId> selected);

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

/// Reads the JSON output of `tracevic batch`, or of pyszz. A line that is no result, or a second result for a case
/// whose first is no failure, is left out and named in `problems`. Throws Error if the file has such lines and no
/// result.
Answers read_answers(const std::filesystem::path& path, std::vector<std::string>& problems);

}  // namespace tracevic::dataset
