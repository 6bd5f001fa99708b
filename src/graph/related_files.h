#pragma once

#include <map>

#include "graph/traced_line.h"
#include "history/tracer.h"

namespace tracevic {

/// For each path, the terms that it is known to hold and how much each says for it.
using Holdings = std::map<std::string, std::map<int, float>>;

/// The headers that the changed files include and that define what the fix names, or those headers' sources.
Holdings find_included(History& history, SharedParses& parses, const Fix& fix, const Terms& terms);

/// Adds the files that were changed together with the key lines, which often hold the other end of a call.
void add_changed_together(Tracer& tracer, const Terms& terms, const std::vector<TracedLine>& lines, Holdings& holdings);

/// The few files, of those that the fix leaves alone, that hold most of what it names. They have no histories yet.
std::vector<std::unique_ptr<FixFile>> read_related_files(History& history, SharedParses& parses, const Fix& fix,
                                                         const Holdings& holdings);

}  // namespace tracevic
