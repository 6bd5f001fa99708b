#include "model/kernels.h"

namespace tracevic::model {

extern const Kernels kernels_baseline, kernels_avx2, kernels_avx512;

const std::vector<const Kernels*>& usable_kernels() {
  static const std::vector<const Kernels*> usable = [] {
    std::vector<const Kernels*> found = {&kernels_baseline};
#ifdef TRACEVIC_X86_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      found.push_back(&kernels_avx2);
      if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) found.push_back(&kernels_avx512);
    }
#endif
    return found;
  }();
  return usable;
}

}  // namespace tracevic::model
