#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tracevic/impact.h"

namespace tracevic {
inline namespace v1 {

/// All that a reviewer needs to check an answer.
struct Dossier {
  /// A line of a diff. A side that lacks the line has the number 0.
  struct Row {
    char sign = ' ';
    int old_line = 0, new_line = 0;
    std::string text;
  };
  struct File {
    std::string path;
    std::vector<Row> rows;
    bool is_cut = true;
  };
  /// A commit, and the parts of its diff that matter here.
  struct Change {
    Commit commit;
    std::vector<File> files;
  };

  Findings findings;
  std::vector<Change> fix;
  std::vector<Change> candidates;  // One for each of `findings.ranking`.
  std::vector<Commit> declared;
  std::optional<Impact> impact;
};

}  // namespace v1
}  // namespace tracevic
