#pragma once

#include <pthread.h>

namespace tracevic::python {

/// This process's one `State`. A child of fork(), such as a worker of `multiprocessing`, gets a new one: it lacks the
/// parent's threads, and must neither use nor close the parent's indexes and git processes. So none is ever destroyed.
template <class State>
State& per_process() {
  static State* state = [] {
    pthread_atfork(nullptr, nullptr, [] { state = new State; });
    return new State;
  }();
  return *state;
}

}  // namespace tracevic::python
