// base/parallel.h on std::thread, which the ThreadSanitizer build links in place of src/base/parallel.cpp. The system's
// oneTBB is not instrumented, so the sanitizer would miss its synchronisation and report races that are none.

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace tracevic::inline base {
namespace {

constexpr size_t kDefaultThreads = 4;
thread_local size_t most_threads = kDefaultThreads;

}  // namespace

void with_jobs(int jobs, const std::function<void()>& work) {
  most_threads = jobs == 0 ? kDefaultThreads : jobs;
  work();
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  std::atomic<size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto take_items = [&, inherited = most_threads] {
    most_threads = inherited;
    try {
      // Relaxed, so that taking an item does not order it after other items and hide their races.
      for (size_t i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < count;) body(i);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  std::vector<std::jthread> threads(std::min(count, most_threads));
  for (std::jthread& thread : threads) thread = std::jthread(take_items);
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

void ordered_parallel_for(size_t count, const std::function<std::function<void()>(size_t)>& work) {
  std::mutex mutex;
  std::vector<std::function<void()>> finishes(count);
  size_t finished = 0;
  parallel_for(count, [&](size_t i) {
    std::function<void()> finish = work(i);
    const std::lock_guard lock(mutex);
    finishes[i] = std::move(finish);
    for (; finished < count && finishes[finished]; ++finished) std::exchange(finishes[finished], nullptr)();
  });
}

}  // namespace tracevic::inline base
