#include "base/cleanup.h"

#include <mutex>
#include <shared_mutex>

namespace tracevic::inline base {
namespace {

struct Registry {
  std::shared_mutex starting;
  std::mutex mutex;  // Guards pending.
  std::list<std::function<void()>> pending;
};

/// Never destroyed, because a signal may come while the program exits.
Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

}  // namespace

Cleanup::Cleanup(std::function<void()> undo, const std::function<void()>& start) {
  const std::shared_lock starting(registry().starting);
  start();
  const std::lock_guard lock(registry().mutex);
  place_ = registry().pending.insert(registry().pending.begin(), std::move(undo));
}

Cleanup::~Cleanup() {
  const std::lock_guard lock(registry().mutex);
  registry().pending.erase(place_);
}

void Cleanup::run_all() {
  registry().starting.lock();
  registry().mutex.lock();
  for (const std::function<void()>& undo : registry().pending) undo();
}

}  // namespace tracevic::inline base
