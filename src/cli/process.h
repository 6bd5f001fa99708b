#pragma once

// The program as a process: what it hands on to git, and how it ends when it is told to.

#include <string>
#include <vector>

namespace tracevic::cli {

/// Sets up the standard streams, the heap, git's environment and the signals. Call it before any thread starts.
void prepare_process();

/// The environment as it was before that, for the user's own commands.
const std::vector<std::string>& first_environment();

/// Ends git and removes unfinished files, and then dies of the signal so that the shell sees why.
[[noreturn]] void end_by_signal(int number);

/// Does not return if one of those signals has come. Ctrl-C reaches git too, whose death must not be reported.
void end_if_signalled();

}  // namespace tracevic::cli
