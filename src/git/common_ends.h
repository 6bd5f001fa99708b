#pragma once

// How many bytes two texts share at their start, and at their end.

#include <algorithm>
#include <cstring>
#include <string_view>

namespace tracevic::git {

constexpr size_t kComparedAtOnce = 64;

inline size_t common_head(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t size = 0;
  while (size + kComparedAtOnce <= most && std::memcmp(&a[size], &b[size], kComparedAtOnce) == 0)
    size += kComparedAtOnce;
  while (size < most && a[size] == b[size]) ++size;
  return size;
}

inline size_t common_tail(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t size = 0;
  while (size + kComparedAtOnce <= most && std::memcmp(&a[a.size() - size - kComparedAtOnce],
                                                       &b[b.size() - size - kComparedAtOnce], kComparedAtOnce) == 0) {
    size += kComparedAtOnce;
  }
  while (size < most && a[a.size() - size - 1] == b[b.size() - size - 1]) ++size;
  return size;
}

}  // namespace tracevic::git
