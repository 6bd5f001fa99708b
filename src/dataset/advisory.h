#pragma once

// Reads the fix out of an OSV or CVE record.

#include <filesystem>
#include <string>
#include <vector>

#include "dataset/records.h"

namespace tracevic::dataset {

struct Advisory {
  /// Throws Error unless `text` is an OSV record or a CVE JSON 5 record. `name` is for messages.
  Advisory(std::string_view text, const std::string& name);

  Record::Fields record;
  bool is_cve = false;
  std::vector<std::string> ids;  // Its own, then its aliases.
  /// Revisions that may be the fix, in groups from the most to the least certain: the references that are marked as a
  /// fix, the ends of its git ranges (which are often a release's commit), and any other links to commits.
  std::vector<std::vector<std::string>> fixes;
};

/// The file under `folder` that has this id as its name, or else as an alias. Throws Error if there is none.
std::filesystem::path find_advisory(const std::filesystem::path& folder, const std::string& id);

}  // namespace tracevic::dataset
