#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tracevic::inline base {

/// Removes from `rest` and returns all before the first `separator`, which is dropped; with none, all of it.
inline std::string_view take_until(std::string_view& rest, char separator) {
  const size_t end = rest.find(separator);
  const std::string_view taken = rest.substr(0, end);
  rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
  return taken;
}

/// The pieces between separators. A final separator ends the last piece and starts no other.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

/// `text` as one word of a shell command, in quotation marks if it needs them.
std::string shell_word(std::string_view text);

}  // namespace tracevic::inline base
