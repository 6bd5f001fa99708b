#pragma once

#include <functional>
#include <list>

namespace tracevic::inline base {

/// Registers something to undo if a signal ends the program, since no destructor runs then.
class Cleanup {
 public:
  /// Runs `start` and registers `undo` as one step, so that a signal cannot come between them.
  explicit Cleanup(
      std::function<void()> undo, const std::function<void()>& start = [] {});
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  /// Undoes everything, newest first. Call it just before the program ends, and not from a signal handler. Any thread
  /// that makes or drops a Cleanup afterwards blocks, so that it does not report its killed child as a failure.
  static void run_all();

 private:
  std::list<std::function<void()>>::iterator place_;
};

}  // namespace tracevic::inline base
