#include "git/recent_objects.h"

#include <algorithm>
#include <bit>

namespace tracevic::git {
namespace {

constexpr size_t kSmallestRing = 8U << 20U;
constexpr size_t kLargestRing = 64U << 20U;
constexpr size_t kUsualChain = 50;  // The ring grows until it has room for this many of its largest object.
constexpr size_t kSlots = 1U << 14U;

}  // namespace

std::optional<RecentObjects::Object> RecentObjects::find(uint64_t key) const {
  if (slots_.empty()) return std::nullopt;
  const Slot& slot = slots_[key % kSlots];
  if (slot.key != key || end_ - slot.start > capacity_) return std::nullopt;
  return Object{slot.is_commit, {ring_.get() + slot.start % capacity_, slot.size}};
}

void RecentObjects::add(uint64_t key, const Object& object) {
  const size_t size = object.content.size();
  if (size > kLargestRing) return;
  if (const size_t wanted = std::clamp(kUsualChain * size, kSmallestRing, kLargestRing); wanted > capacity_)
    resize(std::bit_ceil(wanted));
  if (const size_t left = capacity_ - end_ % capacity_; size > left) end_ += left;
  slots_[key % kSlots] = {key, end_, static_cast<uint32_t>(size), object.is_commit};
  object.content.copy(ring_.get() + end_ % capacity_, size);
  end_ += size;
}

void RecentObjects::resize(size_t capacity) {
  ring_ = std::make_unique_for_overwrite<char[]>(capacity);
  capacity_ = capacity;
  end_ = 2 * capacity;  // So that an empty slot counts as overwritten.
  slots_.assign(kSlots, {});
}

}  // namespace tracevic::git
