#pragma once

#include <span>

#include "lang/flow_writer.h"
#include "lang/syntax.h"

namespace tracevic::lang {

/// Writes the statements of a function's body, with their control edges and accesses. `root` was parsed from `pieces`.
void add_control_flow(const SyntaxNode& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft);

}  // namespace tracevic::lang
