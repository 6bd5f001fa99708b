#pragma once

#include <span>
#include <vector>

#include "lang/pieces.h"

namespace tracevic::lang {

/// A function's tokens with no directive left.
struct Unconditional {
  std::vector<Piece> pieces;
  /// The tokens left out that still deserve a node: directives but `#else` and `#endif`, and arms not taken.
  std::vector<int> strays;
};

/// Turns each `#if` whose arms are whole statements into an `if`. Of any other, keeps the first arm that is not
/// `#if 0`. Throws LimitReached if they nest too deep.
Unconditional resolve_conditionals(std::span<const Lexeme> tokens);

}  // namespace tracevic::lang
