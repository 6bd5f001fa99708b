#pragma once

// Reads a crash's stack trace, to learn which lines were at work when the flaw struck.

#include "change/fix.h"
#include "history/source_file.h"

namespace tracevic::change {

/// A frame as a tool printed it.
struct PrintedFrame {
  std::string path;
  int line = 0;      // From 1.
  std::string text;  // The rest of what was printed for it, which holds its function's name.
};

/// The stacks in a report of a sanitizer, Valgrind, gdb, Java, Python, Go, Rust or Node, each with its innermost frame
/// first. Any other line with a `file:line` in it is a frame too.
std::vector<std::vector<PrintedFrame>> parse_trace(std::string_view text);

/// The few innermost frames of each stack that lie in the project, as lines of the code just before the fix. Throws
/// Error if there is none. Adds to `notes` where the trace does not fit that code.
std::vector<Frame> find_frames(history::History& history, history::SharedParses& parses, const Fix& fix,
                               std::string_view trace, std::vector<std::string>& notes);

}  // namespace tracevic::change
