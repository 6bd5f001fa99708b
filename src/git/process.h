#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cleanup.h"

namespace tracevic {

/// A running `git`, started without a shell. Whatever goes wrong with it is thrown as an Error that quotes git.
/// It is ended with this object or by its Cleanup; if this program is killed outright, its closed pipes end it.
class GitProcess {
 public:
  /// A process to converse with through `write` and the reading calls.
  explicit GitProcess(const std::vector<std::string>& arguments);
  /// A process whose whole standard input is known.
  GitProcess(const std::vector<std::string>& arguments, std::string_view input);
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

  void start(const std::vector<std::string>& arguments, int input);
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

}  // namespace tracevic
