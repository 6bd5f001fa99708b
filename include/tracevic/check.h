#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tracevic/findings.h"

namespace tracevic {
inline namespace v1 {

/// Whether a tree of files has a flaw. A status is "vulnerable", "unknown", "fixed" or "absent", from worst to best.
struct TreeCheck {
  struct Line {
    int number = 0;  // From 1.
    std::string text;
  };

  /// One place that the fix repairs, as found in one file of the tree.
  struct Site {
    std::string path;
    int line = 0;
    std::string status;
    std::string function;
    std::vector<Line> lines;                 // Those that decide the status.
    std::string fixed_path, fixed_function;  // Where the fix has this place.
    std::string repair;                      // Its kind, such as "guard".
    std::vector<Line> removed, added;        // What the fix does there.
  };

  std::vector<Commit> fix;  // Its parts.
  std::string status;       // The worst of any site in any copy; at best "unknown" if a file could not be read.
  std::vector<Site> sites;  // Worst first.
  std::vector<std::string> notes;

  /// Whether the flaw is surely not there.
  bool is_clear() const { return status == "fixed" || status == "absent"; }
};

/// What the program prints. `format` is "text", "json" or "sarif".
std::string check_as(const TreeCheck& check, std::string_view format, bool colour = false);

}  // namespace v1
}  // namespace tracevic
