#pragma once

#include <sys/types.h>

#include <initializer_list>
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

  void write(std::string_view bytes);

  /// The bytes before `end`, which is consumed. The view lasts until the next read.
  std::string_view read_until(char end);
  std::string read(size_t size);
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

}  // namespace tracevic::git
