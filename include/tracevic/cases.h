#pragma once

// Work on files of cases, each a repository and a fix. docs/batch.md has their forms and explains each option.

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tracevic/investigation.h"

namespace tracevic {
inline namespace v1 {

struct CaseFile {
  std::string path;
  std::string repos;    // The folder that holds each case's repository.
  bool clones = false;  // A missing repository is cloned there, if its case tells its address.
};

struct BatchOptions {
  CaseFile cases;
  Query query{};         // For every case, but for the repository and the fix.
  std::string output{};  // A file to write, or to continue after an interruption.
  std::string shard = "1/1";
  std::string format = "jsonl";  // Or "csv" or "pyszz".
  bool filters_by_issue_date = false;
  bool lists_affected = false;
  std::string tree{};  // A folder or an archive to check for each case's flaw.
};

/// Analyses the cases in parallel, and returns how many failed. Unless there is an `output`, `write` gets each result
/// as soon as it is ready, in the order of the cases: together they are the file's text.
std::size_t batch(const Analyzer& analyzer, const BatchOptions& options,
                  const std::function<void(std::string_view text)>& write);

/// Writes the graphs of labelled cases for tracevic-train. Returns how many cases were left out. With
/// `all_candidates` it writes what the shortlist is learned from instead.
std::size_t extract(const Analyzer& analyzer, const CaseFile& cases, const std::string& output,
                    bool all_candidates = false);

struct MineOptions {
  std::string repository = ".";
  std::vector<std::string> tips{};  // HEAD if empty.
  std::string name{};               // The cases' `repo`. If empty, the name of the repository's folder.
  std::string since{}, until{};     // In ISO 8601.
  bool any_language = false;
};

/// Labelled cases from a repository's `Fixes:` trailers, as JSON lines.
std::string mine(const Analyzer& analyzer, const MineOptions& options);

struct EvalOptions {
  std::string cases;
  std::vector<std::string> results;
  std::string tags{};  // A file with the tags that the labels cover.
  bool by_repo = false;
  bool counts_rejected = false;
  int resamples = 1000;
  int seed = 1;
};

/// A number that sums up many cases. Its name is a path such as "top1/f1".
struct Figure {
  std::string name;
  double value = 0;
  bool is_count = false;
  std::optional<std::array<double, 2>> interval;  // 95%, by resampling the cases.
};
/// The figures of one file of results.
struct Column {
  std::string name;
  std::vector<Figure> figures;
};
/// By repository, or under an empty name for all cases together.
using Comparisons = std::map<std::string, std::vector<Column>>;

/// Scores results against labelled cases.
Comparisons evaluate(const Analyzer& analyzer, const EvalOptions& options);
/// `format` is "text" or "json".
std::string comparisons_as(const Comparisons& comparisons, std::string_view format, bool colour = false);

}  // namespace v1
}  // namespace tracevic
