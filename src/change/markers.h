#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tracevic::change {

/// The commits that a message says it copies or undoes. Ids are in lower case, and may be short or unknown here.
struct Markers {
  explicit Markers(std::string_view message);

  std::vector<std::string> copies;
  std::vector<std::string> reverts;
  std::vector<std::string> cves;  // The numbers of the CVE ids that it cites.
};

/// Whether two ids, either of which may be short, can name one commit.
inline bool ids_agree(std::string_view a, std::string_view b) {
  return a.starts_with(b) || b.starts_with(a);
}

}  // namespace tracevic::change
