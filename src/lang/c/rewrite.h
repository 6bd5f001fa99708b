#pragma once

// A grammar cannot parse C that is not preprocessed. These rewrites put plain syntax in the place of directives and
// macros, in the order in which they run. Each but the first takes a body with its brackets paired, and returns it so.

#include <span>
#include <vector>

#include "lang/c/macros.h"
#include "lang/syntax.h"

namespace tracevic::lang {

const Grammar& c_grammar();
const Grammar& cpp_grammar();

/// What the rewrites must know of a language.
struct Dialect {
  bool classes;  ///< It has `new`, `try`, templates and `Type name{...}`.
};

/// Sets each bracket's partner. Throws LimitReached if they do not balance or nest too deep.
void pair_brackets(std::vector<Piece>& pieces);

/// Whether the `{` after `before` holds statements, as against values or members. `in_block`: it stands among
/// statements itself.
bool opens_block(const Lexeme& before, bool in_block);

/// A function's tokens with no directive left.
struct Unconditional {
  std::vector<Piece> pieces;
  /// The tokens left out that still deserve a node: directives but `#else` and `#endif`, and arms not taken.
  std::vector<int> strays;
};

/// Turns each `#if` whose arms are whole statements into an `if`. Of any other, keeps the first arm that is not
/// `#if 0`. Throws LimitReached if they nest too deep.
Unconditional resolve_conditionals(std::span<const Lexeme> tokens);

/// Removes or replaces each macro that the repository defines as something other than a value.
std::vector<Piece> apply_definitions(std::span<const Piece> body, const MacroContext& macros);

/// Within statements: attributes, macros among string literals, and arguments that are no expressions.
std::vector<Piece> rewrite_expressions(std::span<const Piece> body, Dialect dialect);

/// Between statements: macros that head a loop or need no semicolon, and labels.
std::vector<Piece> rewrite_statements(std::span<const Piece> body, Dialect dialect, const MacroContext& macros,
                                      MacroContext::Reach reach);

}  // namespace tracevic::lang
