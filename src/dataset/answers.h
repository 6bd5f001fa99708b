#pragma once

// The output of pyszz, for the scripts that read it.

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

/// Reads the output of `tracevic batch` in either format, or of pyszz. Throws Error for a line that is no result, and
/// for two results for one case unless the first is a failure.
Answers read_answers(const std::filesystem::path& path);

}  // namespace tracevic::dataset
