#pragma once

#include <vector>

#include "lang/tokens.h"

namespace tracevic::lang {

/// A token as the parser is to see it. It stands for the tokens `first` to `last` of the function's text, which is
/// how statements keep their own lines and text through every rewrite.
struct Piece : Lexeme {
  enum class Mark : uint8_t {
    kNone,
    kDirective,  ///< An `if` made from a conditional directive.
    kIterator,   ///< A `while` made from a loop macro.
  };

  int first;
  int last;
  int partner = -1;  ///< The index of the matching bracket, once `pair_brackets` has run.
  Mark mark = Mark::kNone;

  /// Another text in the same place.
  Piece as(std::string_view other, Kind other_kind = Kind::kSign, Mark other_mark = Mark::kNone) const {
    return {{other, other_kind, true, line, indent}, first, last, -1, other_mark};
  }
};

/// Sets each bracket's partner. Throws LimitReached if they do not balance or nest too deep.
void pair_brackets(std::vector<Piece>& pieces);

/// Whether the `{` after `before` holds statements, as against values or members. `in_block`: it stands among
/// statements itself.
bool opens_block(const Lexeme& before, bool in_block);

}  // namespace tracevic::lang
