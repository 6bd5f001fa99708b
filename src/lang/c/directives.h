#pragma once

// C's preprocessor lines, read without running the preprocessor.

#include <string>
#include <vector>

#include "lang/lexer.h"
#include "lang/outline.h"

namespace tracevic::lang {

struct Directive {
  enum class Kind { kIf, kIfZero, kElif, kElse, kEndif, kDefine, kInclude, kOther };

  Kind kind;
  std::string_view operand;  ///< All after the directive's name and blanks, continuation lines included.
  size_t end;                ///< Of the newline that ends it.

  bool opens() const { return kind == Kind::kIf || kind == Kind::kIfZero; }
  bool alternates() const { return kind == Kind::kElif || kind == Kind::kElse; }
};

/// The directive whose `#` is at `at`.
Directive read_directive(std::string_view text, size_t at);

/// The offset of the next directive's `#` outside comments and literals, or the text's size.
size_t find_directive(std::string_view text, size_t at);

/// Skips the rest of a conditional's arm and the directive that ends it; with `all_arms`, up to the `#endif`.
size_t skip_arm(std::string_view text, size_t at, bool all_arms);

/// The first and last line of each branch that a constant condition turns off, as `#if 0` does.
std::vector<std::pair<int, int>> dead_branches(std::string_view text);

/// The operands of `#include`, without their quotes or angle brackets, in order.
std::vector<std::string> included_paths(std::string_view source);

/// The path of the header that the file at `path` includes as `operand`; empty if it is not in the usual places.
std::string find_header(const FileTree& tree, std::string_view path, std::string_view operand);

/// Where a bracketed stretch of unpreprocessed source ends.
struct BracketEnd {
  size_t end;   ///< Just past the closing bracket, or where the search gave up.
  bool closed;  ///< Whether there is a closing bracket.
  bool nested;  ///< Whether more brackets of the kind are inside.
};

/// The end of the block whose `{` is at `at`. Only the first live arm of each conditional counts. A `}` in column 0
/// ends the block at any depth if `trust_margin` is set, or while conditionals have left braces open.
BracketEnd skip_braces(std::string_view text, size_t at, bool trust_margin);

/// The end of the group whose `(` or `[` is at `at`. Gives up at a brace in column 0.
BracketEnd skip_group(std::string_view text, size_t at);

}  // namespace tracevic::lang
