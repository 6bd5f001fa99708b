#include "cli/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <thread>

#include "base/cleanup.h"
#include "base/text.h"

namespace tracevic::cli {
namespace {

constexpr std::array<int, 3> kEndings{SIGINT, SIGTERM, SIGHUP};

/// Sets up the C library's heap for a short run that touches tens of megabytes once. Left as it is, the heap takes
/// that memory from the system a page at a time and gives it back between uses, which is a fifth of a small query.
void prepare_heap() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = 2U << 20U;
  constexpr size_t kFirstBytes = 14 * kHugePage;
  mallopt(M_MMAP_THRESHOLD, 16 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 32 * kHugePage);
  mallopt(M_TOP_PAD, kHugePage);
  // The advice stays with the addresses, which the heap hands out next.
  void* first = std::aligned_alloc(kHugePage, kFirstBytes);
  madvise(first, kFirstBytes, MADV_HUGEPAGE);
  std::free(first);
#endif
}

/// Git is started in other folders than this one, where a relative path in its variables would lead nowhere.
void prepare_git_environment() {
  for (const char* name : {"GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) {
    const char* folder = std::getenv(name);
    if (folder != nullptr && *folder != '\0') setenv(name, std::filesystem::absolute(folder).c_str(), 1);
  }
  // Git applies this ban only to its own fetches of missing objects. An empty list of protocols stops ours too.
  const std::set<std::string> ways_to_say_no{"", "false", "no", "off", "0"};
  if (const char* ban = std::getenv("GIT_NO_LAZY_FETCH"); ban != nullptr && !ways_to_say_no.contains(to_lower(ban)))
    setenv("GIT_ALLOW_PROTOCOL", "", 1);
}

/// From now on SIGINT, SIGTERM and SIGHUP lead to `end_by_signal`, and a closed pipe or a limit on file size is an
/// error of the write.
void watch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, a git that failed would seem to have succeeded.
  sigset_t watched;
  sigemptyset(&watched);
  for (const int number : kEndings) {
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&watched, number);  // As under nohup.
  }
  const int descriptor = signalfd(-1, &watched, SFD_CLOEXEC);
  if (descriptor < 0) return;
  // The signals stay blocked and are never read, so that every thread can see that one is pending.
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  std::thread([descriptor] {
    for (pollfd waited{descriptor, POLLIN};; end_if_signalled()) poll(&waited, 1, -1);
  }).detach();
}

}  // namespace

const std::vector<std::string>& first_environment() {
  static const std::vector<std::string> variables = [] {
    char** end = environ;
    while (*end != nullptr) ++end;
    return std::vector<std::string>(environ, end);
  }();
  return variables;
}

void prepare_process() {
  first_environment();
  // Fill any stream that the caller closed, so that no file or pipe of ours takes its number and its output.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // It gets the lowest free number.
  }
  prepare_heap();
  prepare_git_environment();
  watch_signals();
}

void end_by_signal(int number) {
  Cleanup::run_all();
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  _exit(128 + number);  // The first process of a container does not die of its own signals.
}

void end_if_signalled() {
  sigset_t pending;
  sigpending(&pending);
  for (const int number : kEndings) {
    if (sigismember(&pending, number) == 1) end_by_signal(number);
  }
}

}  // namespace tracevic::cli
