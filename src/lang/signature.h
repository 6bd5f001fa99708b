#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "lang/pieces.h"

namespace tracevic::lang {

/// A function's head, read from its tokens: macros and old-style parameters put heads beyond any one grammar.
/// Positions index the pieces.
struct Signature {
  /// `member(value)` after a constructor's colon.
  struct Initializer {
    int first;
    int open;
    int last;
  };

  int end = 0;  ///< Past the head, less its member initialisers.
  std::vector<std::string_view> parameters;
  std::vector<Initializer> initializers;
  int body = 0;      ///< Its `{`, or the `try` before that.
  int body_end = 0;  ///< Past its `}`, or that of its last handler.
};

/// Brackets must be paired. Throws LimitReached if there is no head or no body.
Signature read_signature(std::span<const Piece> pieces);

}  // namespace tracevic::lang
