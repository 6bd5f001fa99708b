#pragma once

#include <span>

#include "code/flow_writer.h"
#include "code/syntax.h"

namespace tracevic {

/// Writes the statements of a function's body, with their control edges and accesses. `root` was parsed from `pieces`.
void add_control_flow(const SyntaxNode& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft);

}  // namespace tracevic
