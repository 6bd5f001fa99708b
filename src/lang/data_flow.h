#pragma once

#include <vector>

#include "lang/draft.h"

namespace tracevic::lang {

/// An edge from each write to each other statement that may read its value, by reaching definitions over the draft's
/// control edges. A read of `p->len` sees writes of `p`, and a read of `p` as a whole sees writes of `p->len`.
/// Throws LimitReached if that takes too many steps or edges.
std::vector<FlowEdge> find_data_flow(const Draft& draft);

}  // namespace tracevic::lang
