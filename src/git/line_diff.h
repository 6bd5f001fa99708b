#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tracevic::git {

/// A run of lines replaced by another run. Either may be empty. Lines count from 0.
struct Hunk {
  int32_t old_start = 0;
  int32_t old_count = 0;
  int32_t new_start = 0;
  int32_t new_count = 0;

  int32_t old_end() const { return old_start + old_count; }
  int32_t new_end() const { return new_start + new_count; }
  bool operator==(const Hunk&) const = default;
};

/// A hunk with its lines, as views into the compared texts.
struct TextHunk : Hunk {
  std::string_view removed;
  std::string_view added;
};

/// The hunks of git's default diff, in order. Long identical stretches are skipped without being split into lines.
std::vector<TextHunk> diff_lines(std::string_view before, std::string_view after);

/// A last line counts whether or not a newline ends it.
int32_t count_lines(std::string_view text);

/// Git's rule: a NUL among the first 8000 bytes.
inline bool is_binary(std::string_view text) {
  return text.substr(0, 8000).find('\0') != std::string_view::npos;
}

}  // namespace tracevic::git
