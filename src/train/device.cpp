#include "train/device.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include <atomic>
#include <future>
#include <thread>

namespace tracevic::train {

void Device::for_each(int count, const std::function<void(int)>& job) const {
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int number = next++; number < count; number = next++) job(number);
  };
  std::vector<std::future<void>> others;
  for (int thread = 1; thread < std::min(threads, count); ++thread) {
    others.push_back(std::async(std::launch::async, [&] {
      at::init_num_threads();
      work();
    }));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

Device start_torch(int threads) {
  at::globalContext().setFlushDenormal(true);
  at::set_num_threads(1);
  if (at::hasCUDA()) {
    at::globalContext().setAllowTF32CuBLAS(true);
    return {.cuda = true};
  }
  return {.threads = threads > 0 ? threads : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1)};
}

}  // namespace tracevic::train
