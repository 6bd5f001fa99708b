#pragma once

// Telling the arguments of a call from those that only a macro takes.

#include <span>

#include "lang/grammar.h"
#include "lang/pieces.h"

namespace tracevic::lang {

/// A name that is no keyword of the dialect.
bool is_free_name(const Lexeme& token, Dialect dialect);

/// The `>` before `end` that closes the `<` at `open`, or `open` if it is a comparison.
size_t skip_template_arguments(std::span<const Piece> body, size_t open, size_t end);

/// Whether the pieces from `start` on may be an expression: not a type, an operator, a designator or statements.
bool is_expression(std::span<const Piece> body, size_t start, Dialect dialect);

}  // namespace tracevic::lang
