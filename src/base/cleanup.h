#pragma once

#include <functional>
#include <list>

namespace tracevic::inline base {

/// While it lives, names something to undo if the program ends without running destructors, as on a signal.
class Cleanup {
 public:
  /// `start` does what `undo` undoes. The program cannot end between its running and `undo` being known.
  explicit Cleanup(
      std::function<void()> undo, const std::function<void()>& start = [] {});
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  /// Undoes everything, for a program that is about to end; not from a signal handler. From then on, a thread that
  /// makes or drops a Cleanup waits for ever, so that none takes the undoing for a failure and reports it.
  static void run_all();

 private:
  std::list<std::function<void()>>::iterator place_;
};

}  // namespace tracevic::inline base
