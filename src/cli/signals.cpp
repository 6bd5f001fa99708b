#include "cli/signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "base/cleanup.h"

namespace tracevic::cli {
namespace {

constexpr std::array<int, 3> kEndings{SIGINT, SIGTERM, SIGHUP};

}  // namespace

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
