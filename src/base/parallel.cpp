#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <utility>
#include <vector>

namespace tracevic::inline base {
namespace {

// Results that may wait, for each thread, behind one slow item.
constexpr size_t kItemsInFlight = 16;

}  // namespace

void with_jobs(int jobs, const std::function<void()>& work) {
  if (jobs == 0) return work();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, jobs);
  tbb::task_arena(jobs).execute(work);
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count == 1) return body(0);
  // Isolation keeps a waiting thread from taking up unrelated work, which could need a lock that it holds. A context
  // of its own keeps a failure elsewhere from cutting this loop short without an exception.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, body, tbb::simple_partitioner(), context); });
}

void ordered_parallel_for(size_t count, const std::function<std::function<void()>(size_t)>& work) {
  // A pipeline that fails never destroys the items in it, so only their indices go through.
  std::vector<std::function<void()>> waiting(count);
  const auto start = [&](size_t i) {
    waiting[i] = work(i);
    return i;
  };
  const auto finish = [&](size_t i) { std::exchange(waiting[i], nullptr)(); };
  size_t next = 0;
  const auto number = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next++;
  };
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_pipeline(kItemsInFlight * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, number) &
                               tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, start) &
                               tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, finish),
                           context);
  });
}

}  // namespace tracevic::inline base
