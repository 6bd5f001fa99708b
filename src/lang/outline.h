#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/language.h"

namespace tracevic::lang {

/// Something that a file defines or declares outside any function. Lines are 0-based and inclusive.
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
  int body_line;  ///< Holds the opening brace or colon; `first_line` if there is none.
  int last_line;
};

/// A file's definitions, in order; no two share a line. Namespaces are transparent. A class with inline methods is
/// listed as its head and then its members. Any bytes are accepted. Empty for an unknown language.
std::vector<Definition> outline(std::string_view text, const Language& language);

/// The lines of `text` that a definition spans.
std::string_view text_of(const Definition& definition, std::string_view text);

/// For each line, whether it is left out of the product: a branch under `#if 0`, or Rust's inline tests.
std::vector<bool> inactive_lines(std::string_view text, const Language& language);

/// The files of one revision.
struct FileTree {
  std::function<bool(const std::string& path)> has_file;
  std::function<std::vector<std::string>(std::string_view folder)> names_in;  ///< Empty if there is no such folder.
};

/// The paths in `tree` of what the file at `path` includes or imports, in its order.
std::vector<std::string> imported_files(std::string_view path, std::string_view text, const FileTree& tree);

}  // namespace tracevic::lang
