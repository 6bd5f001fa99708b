#pragma once

#include <cstdint>

namespace tracevic::model {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31U);
  }

  /// From 0 up to, but not including, 1.
  float unit() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }

 private:
  uint64_t state_;
};

}  // namespace tracevic::model
