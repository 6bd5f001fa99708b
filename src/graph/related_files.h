#pragma once

#include "graph/traced_line.h"
#include "history/tracer.h"

namespace tracevic {

/// Files that the fix leaves alone but that define or use what it names, without their histories. They are sought
/// among the headers that the changed files include, those headers' sources, and the files that were changed together
/// with the key lines.
std::vector<std::unique_ptr<FixFile>> find_related_files(History& history, SharedParses& parses, Tracer& tracer,
                                                         const Fix& fix, const Terms& terms,
                                                         const std::vector<TracedLine>& lines);

}  // namespace tracevic
