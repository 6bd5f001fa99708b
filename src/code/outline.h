#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracevic {

/// Something that a C or C++ file defines or declares outside any function. Lines are 0-based and inclusive.
struct Definition {
  enum class Kind {
    kFunction,
    kType,
    kMacro,
    kDeclaration,  ///< A global, a table or a prototype.
  };

  Kind kind;
  std::string name;  ///< Unqualified. Where a macro stands for the head, its first argument.
  int first_line;
  int body_line;  ///< Holds the opening brace; `first_line` if there is none.
  int last_line;
};

/// A file's definitions, in order; no two share a line. Namespaces are transparent. A class with inline methods is
/// listed as its head and then its members. Any bytes are accepted.
std::vector<Definition> outline(std::string_view source);

/// The function around `line` when only a window of a file is known. The window may start or end anywhere, even
/// inside a comment or another function. Nothing if the function is not wholly inside it; but whole lines cut from
/// above the function's name, such as its return type, cannot be noticed.
std::optional<Definition> function_around(std::string_view window, int line);

/// The operands of `#include`, without their quotes or angle brackets, in order.
std::vector<std::string> included_paths(std::string_view source);

}  // namespace tracevic
