#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace tracevic::inline base {

/// A thread-safe map from 64-bit content hashes to shared values, which forgets the least recently used ones when
/// their bytes pass a budget. `Value` reports its size through `size_t bytes() const`.
template <class Value>
class Cache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit Cache(size_t budget) : budget_(budget) {}

  Pointer find(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found->second);
    return found->second->value;
  }

  /// Returns the value that is kept, which is an earlier one if another thread came first.
  Pointer insert(uint64_t key, Pointer value) {
    const size_t size = value->bytes() + kEntryBytes;
    const std::lock_guard lock(mutex_);
    const auto [place, added] = places_.try_emplace(key);
    if (!added) return place->second->value;
    place->second = recent_.insert(recent_.begin(), Entry{key, size, value});
    for (used_ += size; used_ > budget_; recent_.pop_back()) {
      used_ -= recent_.back().size;
      places_.erase(recent_.back().key);
    }
    return value;
  }

  /// The cached value, or else what `make()` returns. No lock is held while it runs.
  template <class Make>
  Pointer get(uint64_t key, const Make& make) {
    Pointer value = find(key);
    return value ? value : insert(key, std::make_shared<const Value>(make()));
  }

 private:
  static constexpr size_t kEntryBytes = 128;

  struct Entry {
    uint64_t key;
    size_t size;
    Pointer value;
  };

  std::mutex mutex_;
  size_t budget_;
  size_t used_ = 0;
  std::list<Entry> recent_;
  std::unordered_map<uint64_t, typename std::list<Entry>::iterator> places_;
};

}  // namespace tracevic::inline base
