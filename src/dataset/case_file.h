#pragma once

// This folder reads and writes the files around a study of many fixes. records.h cuts JSON or CSV into records, this
// header makes cases of them, and notation.h reads the links and dates in them. corpus.h finds or clones each case's
// repository and deals the cases among jobs. result_file.h writes results so that a run can be continued, answers.h
// reads them back, and metrics.h scores them. advisory.h reads one fix from an OSV or CVE record.
//
//   for (const Case& one : Shard::parse("1/4").select(read_cases("fixes.csv")))
//     if (one.error.empty()) analyse(locate("corpus", one), one.fix);

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "dataset/records.h"
#include "model/model.h"

namespace tracevic::dataset {

struct Case {
  std::string id;                // No two cases of a file share one.
  std::string repo;              // A relative path that never climbs.
  std::vector<std::string> fix;  // Its parts.
  std::string url;               // Where the repository can be cloned from, if the case tells.
  std::optional<model::Kind> kind;
  std::vector<std::string> introduced;  // Given by the user, as with --introduced.
  std::string issue_date;               // As written; may be empty.

  // The labels. Only training and evaluation read them.
  std::vector<std::string> inducing;
  std::vector<std::string> rejected;
  std::optional<std::vector<std::string>> affected;

  bool has_numeric_id = false;
  Record::Fields fields;  // All that the file says of it.
  std::string error;      // Why its line could not be read; all but `id` may then be empty.

  /// The id as the file has it, so that results can be joined with the file.
  Record::Fields id_as_written() const { return has_numeric_id ? Record::Fields::parse(id) : Record::Fields(id); }
};

/// The cases in JSON lines, a JSON array, CSV or a list of links. A bad one has an `error`; a file that is none of
/// these is thrown.
std::vector<Case> read_cases(const std::filesystem::path& path);

/// The id of a case that is given none.
std::string default_id(std::string_view repo, std::string_view fix);

}  // namespace tracevic::dataset
