#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tracevic::lang {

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

/// The operands of `#include`, without their quotes or angle brackets, in order.
std::vector<std::string> included_paths(std::string_view source);

}  // namespace tracevic::lang
