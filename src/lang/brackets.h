#pragma once

#include <cstddef>
#include <string_view>

namespace tracevic::lang {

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
