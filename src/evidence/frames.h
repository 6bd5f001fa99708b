#pragma once

// The frames of a stack trace are traced like the lines that data flow ties to the fix.

#include "evidence/traced_line.h"

namespace tracevic::evidence {

/// Adds the frames' files to `fix.files`, as related files with no history yet.
void add_frame_files(history::History& history, history::SharedParses& parses, FixedCode& fix);

/// Gives the frames' lines their roles, and appends those that `lines` lacks.
void add_frame_lines(const FixedCode& fix, const Terms& terms, std::vector<TracedLine>& lines);

}  // namespace tracevic::evidence
