#pragma once

#include <sys/types.h>

#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cleanup.h"

namespace tracevic::git {

/// What to start git with.
struct Command {
  Command(std::initializer_list<std::string> words) : arguments(words) {}
  Command(std::vector<std::string> words) : arguments(std::move(words)) {}

  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // Changes to this program's, in order: "NAME=value" sets, "NAME" removes.
};

/// A running `git`, started without a shell. Whatever goes wrong with it is thrown as an Error that quotes git.
/// It is ended with this object or by its Cleanup; if this program is killed outright, its closed pipes end it.
class GitProcess {
 public:
  /// A process that takes requests through `write` for as long as it lives.
  explicit GitProcess(const Command& command);
  /// A process whose whole standard input is known.
  GitProcess(const Command& command, std::string_view input);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess() { stop(); }

  /// Up to kWriteAhead bytes may be written before their replies are read.
  void write(std::string_view bytes);
  static constexpr size_t kWriteAhead = 32768;

  char peek();
  /// The bytes before `end`, which is consumed. The view lasts until the next read.
  std::string_view read_until(char end);
  std::string read(size_t size);
  void skip(size_t size);
  /// Whether git has closed its output. Throws if it then reports a failure.
  bool finished();
  /// All the output of a process that succeeds.
  std::string read_all();
  /// What it has written to its standard error.
  std::string errors() const;
  /// Ends it, whatever it is doing.
  void stop();
  bool is_running() const { return pid_ > 0; }

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }
    void reset();
    /// Takes the result of a system call, throwing if that failed.
    void adopt(int number);
    int get() const { return number_; }

   private:
    int number_ = -1;
  };

  void start(const Command& command, int input);
  size_t receive(char* into, size_t size);
  bool fill();
  int wait();
  [[noreturn]] void fail();

  pid_t pid_ = -1;
  int status_ = 0;
  std::optional<Cleanup> cleanup_;
  Descriptor input_, output_, errors_;
  std::string buffer_;
  size_t begin_ = 0, end_ = 0;  // The unread part of the buffer.
};

/// Long-lived copies of one git command, one for each thread that needs it at the moment.
class ProcessPool {
 public:
  explicit ProcessPool(Command command) : command_(std::move(command)) {}

  /// Starts a process ahead of its use.
  void prepare() {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::make_unique<GitProcess>(command_));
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
      return std::make_unique<GitProcess>(command_);
    }
    std::unique_ptr<GitProcess> process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }

  Command command_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GitProcess>> idle_;
};

}  // namespace tracevic::git
