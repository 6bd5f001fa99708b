#include "git/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace tracevic::git {
namespace {

constexpr size_t kBufferSize = 1U << 15U;
constexpr int kPipeSize = 1 << 20;

[[noreturn]] void cannot_start(int reason) {
  throw Error("cannot run git: " + std::generic_category().message(reason),
              reason == ENOENT ? "install git and put it on PATH" : "");
}

int wait_for(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void terminate(pid_t pid) {
  kill(pid, SIGTERM);
  kill(pid, SIGCONT);  // A stopped process would not die.
}

std::vector<char*> environment_of(const Command& command) {
  std::vector<char*> variables;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) variables.push_back(*inherited);
  const auto name_of = [](std::string_view variable) { return take_until(variable, '='); };
  for (const std::string& change : command.environment) {
    std::erase_if(variables, [&](const char* variable) { return name_of(variable) == name_of(change); });
    if (name_of(change) != change) variables.push_back(const_cast<char*>(change.c_str()));
  }
  variables.push_back(nullptr);
  return variables;
}

/// The line of git's standard error that says why it stopped.
std::string_view cause_in(std::string_view errors) {
  std::string_view cause;
  for (const std::string_view line : split(errors, '\n')) {
    if (line.starts_with("fatal: ")) return trim(line.substr(7));
    if (!trim(line).empty()) cause = trim(line);
  }
  return cause;
}

}  // namespace

void GitProcess::Descriptor::reset() {
  if (number_ >= 0) close(number_);
  number_ = -1;
}

void GitProcess::Descriptor::adopt(int number) {
  if (number < 0) cannot_start(errno);
  number_ = number;
}

GitProcess::GitProcess(const Command& command) {
  // A socket, because a write to it can fail without raising SIGPIPE in the program that uses this library.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start(errno);
  Descriptor theirs;
  theirs.adopt(ends[0]);
  input_.adopt(ends[1]);
  start(command, theirs.get());
}

GitProcess::GitProcess(const Command& command, std::string_view input) {
  Descriptor theirs;
  theirs.adopt(memfd_create("git-input", MFD_CLOEXEC));
  if (!write_all(theirs.get(), input) || lseek(theirs.get(), 0, SEEK_SET) != 0) cannot_start(errno);
  start(command, theirs.get());
}

void GitProcess::start(const Command& command, int input) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot_start(errno);
  Descriptor theirs;
  output_.adopt(ends[0]);
  theirs.adopt(ends[1]);
  fcntl(output_.get(), F_SETPIPE_SZ, kPipeSize);
  errors_.adopt(memfd_create("git-errors", MFD_CLOEXEC));
  buffer_.resize(kBufferSize);

  std::vector<char*> words{const_cast<char*>("git")};
  for (const std::string& argument : command.arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  const std::vector<char*> variables = environment_of(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
  // Git gets its usual signals, whatever this program blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  // A long-lived git is deaf to Ctrl-C, which a program such as Python survives. It ends when its input does.
  if (input_.get() >= 0) sigaddset(&signals, SIGINT);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  int failure = 0;
  cleanup_.emplace(
      [this] {
        if (!is_running()) return;
        terminate(pid_);
        wait_for(pid_);
      },
      [&] { failure = posix_spawnp(&pid_, "git", &actions, &attributes, words.data(), variables.data()); });
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) cannot_start(failure);
}

void GitProcess::stop() {
  if (is_running()) terminate(pid_);
  wait();
}

void GitProcess::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    if (sent > 0) bytes.remove_prefix(sent);
  }
}

size_t GitProcess::receive(char* into, size_t size) {
  ssize_t count = 0;
  do {
    count = ::read(output_.get(), into, size);
  } while (count < 0 && errno == EINTR);
  return count > 0 ? count : 0;
}

bool GitProcess::fill() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  if (end_ == buffer_.size()) buffer_.resize(2 * end_);
  const size_t count = receive(buffer_.data() + end_, buffer_.size() - end_);
  end_ += count;
  return count > 0;
}

std::string_view GitProcess::read_until(char end) {
  while (true) {
    const std::string_view unread(buffer_.data() + begin_, end_ - begin_);
    if (const size_t size = unread.find(end); size != std::string_view::npos) {
      begin_ += size + 1;
      return unread.substr(0, size);
    }
    if (!fill()) fail();
  }
}

std::string GitProcess::read(size_t size) {
  std::string bytes(size, '\0');
  size_t have = buffer_.copy(bytes.data(), std::min(size, end_ - begin_), begin_);
  begin_ += have;
  while (have < size) {
    const size_t count = receive(bytes.data() + have, size - have);
    if (count == 0) fail();
    have += count;
  }
  return bytes;
}

bool GitProcess::finished() {
  if (begin_ < end_ || fill()) return false;
  if (wait() != 0) fail();
  return true;
}

std::string GitProcess::read_all() {
  std::string bytes;
  for (; !finished(); begin_ = end_) bytes.append(buffer_, begin_, end_ - begin_);
  return bytes;
}

int GitProcess::wait() {
  cleanup_.reset();  // Before its number can be given to another process.
  input_.reset();
  output_.reset();
  if (is_running()) status_ = wait_for(pid_);
  pid_ = -1;
  return status_;
}

std::string GitProcess::errors() const {
  std::string text(kBufferSize, '\0');
  text.resize(std::max<ssize_t>(0, pread(errors_.get(), text.data(), text.size(), 0)));
  return text;
}

void GitProcess::fail() {
  const int status = wait();
  if (WIFSIGNALED(status)) {
    throw Error(fmt::format("git was killed by signal {}", WTERMSIG(status)),
                WTERMSIG(status) == SIGKILL ? "if memory ran out, use fewer --jobs" : "");
  }
  const std::string report = errors();
  const std::string_view cause = cause_in(report);
  throw Error(cause.empty() ? fmt::format("git stopped with status {}", WEXITSTATUS(status))
                            : fmt::format("git: {}", cause));
}

}  // namespace tracevic::git
