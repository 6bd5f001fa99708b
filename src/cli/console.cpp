#include "cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "cli/process.h"
#include "tracevic/investigation.h"

namespace tracevic::cli {
namespace {

constexpr size_t kBarWidth = 30;
constexpr std::chrono::milliseconds kRedrawAfter{100};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && variable("TERM") != "dumb";
}

/// The progress bar, which must be wiped before anything else is written.
struct Bar {
  std::mutex mutex;
  bool is_shown = false;
  std::chrono::steady_clock::time_point drawn;

  void wipe() {
    if (is_shown) std::fputs("\r\x1b[K", stderr);
    is_shown = false;
  }
};

Bar& bar() {
  static Bar only;
  return only;
}

}  // namespace

void print(std::string_view text) {
  end_if_signalled();
  const std::lock_guard lock(bar().mutex);
  if (bar().is_shown && isatty(STDOUT_FILENO) == 1) bar().wipe();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EPIPE) end_by_signal(SIGPIPE);
    throw Failure("cannot write the output: " + std::generic_category().message(errno));
  }
}

void warn(std::string_view message) {
  end_if_signalled();
  const std::lock_guard lock(bar().mutex);
  bar().wipe();
  std::fputs(("tracevic: " + printable(message) + "\n").c_str(), stderr);
}

std::string read_input() {
  std::string text;
  for (int letter = 0; (letter = std::getchar()) != EOF;) text += static_cast<char>(letter);
  if (std::ferror(stdin) != 0) throw Failure("cannot read standard input");
  return text;
}

bool wants_colour() {
  return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty();
}

void show_progress(std::string_view stage, size_t done, size_t total) {
  static const bool is_wanted = is_terminal(STDERR_FILENO);
  if (!is_wanted || total == 1) return;
  const std::lock_guard lock(bar().mutex);
  const auto now = std::chrono::steady_clock::now();
  if (done >= total) return bar().wipe();
  if (bar().is_shown && now - bar().drawn < kRedrawAfter) return;
  bar().is_shown = true;
  bar().drawn = now;
  std::fputs(fmt::format("\r{:<8} [{:<{}}] {}/{}\x1b[K", stage, std::string(kBarWidth * done / total, '#'), kBarWidth,
                         done, total)
                 .c_str(),
             stderr);
}

}  // namespace tracevic::cli
