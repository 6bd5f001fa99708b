#pragma once

#include <functional>

namespace tracevic::train {

/// Where tensors live. The tensors of this network are too small for LibTorch to share one operation among cores with
/// any gain, so each operation runs on one, and threads work on different cases.
struct Device {
  bool cuda = false;
  int threads = 1;

  /// Calls `job` with each number below `count`, and passes on any exception.
  void for_each(int count, const std::function<void(int)>& job) const;
};

/// Sets LibTorch up for the process. Picks CUDA if there is such a device, and else `threads`; 0 is one for each core.
Device start_torch(int threads);

}  // namespace tracevic::train
