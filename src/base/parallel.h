#pragma once

#include <cstddef>
#include <exception>
#include <functional>

namespace tracevic::inline base {

/// Runs `work` with at most `jobs` threads for the loops inside it; 0 means one for each core.
void with_jobs(int jobs, const std::function<void()>& work);

/// Calls `body` for each index below `count`, in any order. The first exception is rethrown.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

/// Runs two independent pieces of work at once. If both throw, the first one's exception is the one that comes out.
inline void side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
  std::exception_ptr later;
  parallel_for(2, [&](size_t i) {
    if (i == 0) return first();
    try {
      second();
    } catch (...) {
      later = std::current_exception();
    }
  });
  if (later) std::rethrow_exception(later);
}

/// Calls `work` for each index in parallel, and what it returns one at a time, in the order of the indices.
void ordered_parallel_for(size_t count, const std::function<std::function<void()>(size_t)>& work);

}  // namespace tracevic::inline base
