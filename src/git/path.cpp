#include "git/path.h"

#include <algorithm>

namespace tracevic::git {
namespace {

/// The share of the longer text that a common start and a common end cover.
double shared_ends(std::string_view a, std::string_view b) {
  const size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  const size_t tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
  return a == b ? 1 : static_cast<double>(head + tail) / static_cast<double>(std::max(a.size(), b.size()));
}

}  // namespace

double path_affinity(std::string_view a, std::string_view b) {
  return 2 * shared_ends(stem_of(a), stem_of(b)) + shared_ends(folder_of(a), folder_of(b)) +
         (extension_of(a) == extension_of(b) ? 1 : 0);
}

}  // namespace tracevic::git
