#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tracevic::inline base {

/// A program to run to its end, such as a user's reviewer or reproducer. It shares this program's standard error.
struct Program {
  std::vector<std::string> words;          // The first is looked up on PATH. No shell reads them.
  std::vector<std::string> environment{};  // "NAME=value". If empty, this program's own.
  std::filesystem::path folder{};          // Where it starts. If empty, here.
  std::string input{};
  bool keeps_output = true;  // Otherwise its output goes to standard error.
  std::optional<std::chrono::seconds> timeout{};
  std::function<void()> while_waiting{};  // Called many times a second. It may throw to stop the program.

  /// Sets a variable, or with no value removes it.
  void set_variable(const std::string& name, const std::optional<std::string>& value);
};

struct Ending {
  enum class Kind { kExited, kSignalled, kTimedOut, kTooMuchOutput, kNotStarted };

  Kind kind = Kind::kExited;
  int number = 0;  // The exit status, the signal, or the reason that it did not start.
  std::string output{};

  bool succeeded() const { return kind == Kind::kExited && number == 0; }
  /// Such as "exited with status 3".
  std::string describe() const;
};

/// Whatever stops it early (its limits, an exception, or the end of this program) stops the processes it started too.
Ending run_to_end(const Program& program);

}  // namespace tracevic::inline base
