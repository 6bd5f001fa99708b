#pragma once

#include <span>
#include <string_view>

namespace tracevic::lang {

class Grammar;

/// A row of the language table.
struct Language {
  std::string_view name;
  std::span<const std::string_view> extensions;
  const Grammar& (*grammar)();
  /// For files that may be in either of two languages: the other one, or null.
  const Grammar& (*other_grammar)();
  /// Tokens that make the other grammar the one to try first.
  std::span<const std::string_view> other_signs;
};

/// Null if no front end reads such a file.
const Language* language_of(std::string_view path);

bool is_test_path(std::string_view path);

}  // namespace tracevic::lang
