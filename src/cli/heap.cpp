#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace tracevic::cli {

void prepare_heap() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = 2U << 20U;
  constexpr size_t kFirstBytes = 14 * kHugePage;
  mallopt(M_MMAP_THRESHOLD, 16 * kHugePage);
  mallopt(M_TRIM_THRESHOLD, 32 * kHugePage);
  mallopt(M_TOP_PAD, kHugePage);
  // The advice stays with the addresses, which the heap hands out next.
  void* first = std::aligned_alloc(kHugePage, kFirstBytes);
  madvise(first, kFirstBytes, MADV_HUGEPAGE);
  std::free(first);
#endif
}

}  // namespace tracevic::cli
