#pragma once

#include <string>
#include <vector>

#include "evidence/traced_line.h"

namespace tracevic::evidence {

/// The lines worth tracing, most important first, without their chains. Adds to `notes` what limited the choice.
std::vector<TracedLine> choose_lines(const FixedCode& fix, const Terms& terms, std::vector<std::string>& notes);

/// The same for a file that the fix does not change.
std::vector<TracedLine> choose_related_lines(const FixFile& file, const Terms& terms);

}  // namespace tracevic::evidence
