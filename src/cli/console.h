#pragma once

// All that the program writes to its standard streams.

#include <string>
#include <string_view>

namespace tracevic::cli {

/// Writes to standard output. Throws Failure if that fails, as on a full disk; a closed pipe ends the program quietly.
void print(std::string_view text);
/// Writes one line to standard error, made safe for a terminal.
void warn(std::string_view message);

/// All of standard input.
std::string read_input();

/// Whether standard output is a terminal and NO_COLOR is not set.
bool wants_colour();

/// Draws a bar on standard error if that is a terminal. Any thread may call it; `done == total` takes it away.
/// A stage of one step gets none.
void show_progress(std::string_view stage, size_t done, size_t total);

}  // namespace tracevic::cli
