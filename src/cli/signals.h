#pragma once

// How the program ends when it is told to: its git processes and unfinished files go first.

namespace tracevic::cli {

/// From now on SIGINT, SIGTERM and SIGHUP lead to `end_by_signal`, and a closed pipe or a limit on file size is an
/// error of the write. Call it before any thread starts.
void watch_signals();

/// Runs every Cleanup, and dies of the signal so that the shell sees why.
[[noreturn]] void end_by_signal(int number);

/// Does not return if one of those signals has come. Ctrl-C reaches git too, whose death must not be reported.
void end_if_signalled();

}  // namespace tracevic::cli
