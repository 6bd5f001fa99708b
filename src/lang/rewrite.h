#pragma once

#include <span>
#include <vector>

#include "lang/grammar.h"
#include "lang/macros.h"
#include "lang/pieces.h"

// Rewrites that put plain syntax in the place of macros, in the order in which they run. Each takes a function's body
// with its brackets paired, and returns it so.

namespace tracevic::lang {

/// Removes or replaces each macro that the repository defines as something other than a value.
std::vector<Piece> apply_definitions(std::span<const Piece> body, const MacroContext& macros);

/// Within statements: attributes, macros among string literals, and arguments that are no expressions.
std::vector<Piece> rewrite_expressions(std::span<const Piece> body, Dialect dialect);

/// Between statements: macros that head a loop or need no semicolon, and labels.
std::vector<Piece> rewrite_statements(std::span<const Piece> body, Dialect dialect, const MacroContext& macros,
                                      MacroContext::Reach reach);

}  // namespace tracevic::lang
