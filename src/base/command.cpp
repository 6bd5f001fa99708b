#include "base/command.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "base/cleanup.h"
#include "base/error.h"

namespace tracevic::inline base {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostOutput = 16U << 20U;

/// A file in memory. With one on each side of a program, neither has to wait for the other to read.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view text = {}) : descriptor_(memfd_create("tracevic", MFD_CLOEXEC)) {
    if (descriptor_ >= 0 && pwrite(descriptor_, text.data(), text.size(), 0) == std::ssize(text)) return;
    const std::string reason = std::generic_category().message(errno);
    close(descriptor_);
    throw Error("cannot prepare a command's input: " + reason);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  size_t size() const {
    struct stat facts {};
    fstat(descriptor_, &facts);
    return facts.st_size;
  }
  std::string text() const {
    std::string bytes(std::min(size(), kMostOutput), '\0');
    bytes.resize(std::max<ssize_t>(0, pread(descriptor_, bytes.data(), bytes.size(), 0)));
    return bytes;
  }

 private:
  int descriptor_;
};

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](auto& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

/// Starts it in a process group of its own, with the usual signals. Returns 0, or the reason for a failure.
int start(const Program& program, int input, int output, pid_t& pid) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!program.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, program.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  const std::vector<char*> words = pointers_to(program.words), variables = pointers_to(program.environment);
  const int failure = posix_spawnp(&pid, words.front(), &actions, &attributes, words.data(),
                                   program.environment.empty() ? environ : variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

/// Leaves it to be waited for, so that its number cannot yet be given to another process.
bool has_ended(pid_t pid, siginfo_t& how) {
  how = {};
  return waitid(P_PID, pid, &how, WEXITED | WNOHANG | WNOWAIT) != 0 || how.si_pid != 0;
}

/// Asks first, so that `make` can delete a file that it has half written.
void stop_group(pid_t pid) {
  kill(-pid, SIGTERM);
  siginfo_t how;
  for (int tries = 0; tries < 100 && !has_ended(pid, how); ++tries) std::this_thread::sleep_for(10ms);
  kill(-pid, SIGKILL);
}

struct Child {
  pid_t pid = -1;
  bool is_running = false;
  std::optional<Cleanup> cleanup;

  ~Child() {
    if (is_running) stop_group(pid);
    cleanup.reset();
    if (pid > 0) waitpid(pid, nullptr, 0);
  }
};

}  // namespace

void Program::set_variable(const std::string& name, const std::optional<std::string>& value) {
  if (environment.empty()) {
    for (char** variable = environ; *variable != nullptr; ++variable) environment.emplace_back(*variable);
  }
  std::erase_if(environment, [start = name + '='](const std::string& entry) { return entry.starts_with(start); });
  if (value) environment.push_back(name + '=' + *value);
}

std::string Ending::describe() const {
  switch (kind) {
    case Kind::kExited:
      return fmt::format("exited with status {}", number);
    case Kind::kSignalled:
      return fmt::format("was killed by signal {}", number);
    case Kind::kTimedOut:
      return "did not finish in time";
    case Kind::kTooMuchOutput:
      return fmt::format("wrote more than {} MiB", kMostOutput >> 20U);
    case Kind::kNotStarted:
      break;
  }
  return "could not be started: " + std::generic_category().message(number);
}

Ending run_to_end(const Program& program) {
  const MemoryFile input(program.input), output;
  Child child;
  int failure = 0;
  child.cleanup.emplace(
      [&child] {
        if (child.pid > 0) stop_group(child.pid);
      },
      [&] {
        pid_t pid = -1;
        failure = start(program, input.descriptor(), program.keeps_output ? output.descriptor() : STDERR_FILENO, pid);
        if (failure == 0) child.pid = pid;
      });
  if (failure != 0) return {Ending::Kind::kNotStarted, failure};
  child.is_running = true;
  const auto began = std::chrono::steady_clock::now();
  siginfo_t how;
  while (!has_ended(child.pid, how)) {
    const auto spent = std::chrono::steady_clock::now() - began;
    if (program.timeout && spent > *program.timeout) return {Ending::Kind::kTimedOut};
    if (output.size() > kMostOutput) return {Ending::Kind::kTooMuchOutput};
    if (program.while_waiting) program.while_waiting();
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(spent / 16, 500us, 50ms));
  }
  child.is_running = false;
  if (output.size() > kMostOutput) return {Ending::Kind::kTooMuchOutput};
  return {how.si_code == CLD_EXITED ? Ending::Kind::kExited : Ending::Kind::kSignalled, how.si_status, output.text()};
}

}  // namespace tracevic::inline base
