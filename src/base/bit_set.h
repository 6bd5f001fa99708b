#pragma once

#include <cstdint>
#include <vector>

namespace tracevic::inline base {

/// A set of the numbers below a bound. Sets that are combined have the same bound.
class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(size_t bound) : words_((bound + 63) / 64) {}

  bool operator[](size_t number) const { return (words_[number / 64] >> (number % 64) & 1U) != 0; }
  void add(size_t number) { words_[number / 64] |= uint64_t{1} << (number % 64); }
  void add(const BitSet& other) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }
  void remove(const BitSet& other) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
  }
  bool includes(const BitSet& other) const {
    for (size_t i = 0; i < words_.size(); ++i) {
      if ((other.words_[i] & ~words_[i]) != 0) return false;
    }
    return true;
  }

 private:
  std::vector<uint64_t> words_;
};

}  // namespace tracevic::inline base
