#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "dataset/records.h"
#include "model/model.h"

namespace tracevic::dataset {

struct Case {
  std::string id;                // No two cases of a file share one.
  std::string repo;              // A relative path that never climbs.
  std::vector<std::string> fix;  // Its parts.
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

/// The cases in JSON lines, a JSON array or CSV. A bad one has an `error`; a file that is none of these is thrown.
std::vector<Case> read_cases(const std::filesystem::path& path);

/// The id of a case that is given none.
std::string default_id(std::string_view repo, std::string_view fix);

using base::read_text;

}  // namespace tracevic::dataset
