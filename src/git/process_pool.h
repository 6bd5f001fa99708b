#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "git/process.h"

namespace tracevic {

/// Long-lived copies of one git command, one for each thread that needs it at the moment.
class ProcessPool {
 public:
  explicit ProcessPool(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {}

  /// Starts a process ahead of its use.
  void prepare() {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::make_unique<GitProcess>(arguments_));
  }

  /// Sends `request(i)` and calls `reply(i, process)` for each i below `count`, with many requests in flight.
  /// A process that a failure leaves in mid-reply is dropped. If `reply` stops it, another takes over.
  template <class Request, class Reply>
  void converse(size_t count, const Request& request, const Reply& reply) {
    std::unique_ptr<GitProcess> process;
    for (size_t answered = 0; answered < count;) {
      if (!process) process = take();
      std::string requests;
      size_t sent = answered;
      while (sent < count && requests.size() < GitProcess::kWriteAhead) requests += request(sent++);
      process->write(requests);
      while (answered < sent && process->is_running()) reply(answered++, *process);
      if (!process->is_running()) process.reset();
    }
    if (!process) return;
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(process));
  }

 private:
  std::unique_ptr<GitProcess> take() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      lock.unlock();
      return std::make_unique<GitProcess>(arguments_);
    }
    std::unique_ptr<GitProcess> process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }

  std::vector<std::string> arguments_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GitProcess>> idle_;
};

}  // namespace tracevic
