#pragma once

// Compares code by its short runs of tokens, whatever its lines. A run keeps the order of its tokens, so it tells
// `a < b` from `b < a`, and one statement above another from the same statement below it.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "lang/lines.h"

namespace tracevic::evidence {

/// Calls `receive(hash, weight)` for each name and number, and for each run of two, three and five tokens.
template <class Receive>
void for_each_run(std::span<const lang::Token> tokens, const Receive& receive) {
  constexpr std::array<float, 4> kClassWeights{0.25F, 0.6F, 1, 0.3F};
  constexpr std::array<bool, 5> kIsCounted{true, true, true, false, true};
  for (size_t start = 0; start < tokens.size(); ++start) {
    uint32_t hash = 0;
    float weight = 0;
    for (size_t length = 1; length <= kIsCounted.size() && start + length <= tokens.size(); ++length) {
      const lang::Token token = tokens[start + length - 1];
      hash = (hash + token) * 0x9e3779b1U + 1;
      weight += kClassWeights[token & 3U];
      if (kIsCounted[length - 1]) receive(hash, weight / static_cast<float>(length));
    }
  }
}

/// Numbers some runs, so that they can be counted in any code.
class RunTable {
 public:
  static constexpr int kNone = -1;

  /// The run's number; kNone if the table is full.
  int add(uint32_t hash) {
    Slot& slot = slots_[place_of(hash)];
    if (slot.number == kNone && size_ < kMost) slot = {hash, size_++};
    return slot.number;
  }
  int find(uint32_t hash) const { return slots_[place_of(hash)].number; }
  int size() const { return size_; }

  /// How often each run stands in `tokens`.
  std::vector<int> count(std::span<const lang::Token> tokens) const {
    std::vector<int> counts(size_);
    for_each_run(tokens, [&](uint32_t hash, float) {
      if (const int number = find(hash); number != kNone) ++counts[number];
    });
    return counts;
  }

 private:
  static constexpr unsigned kBits = 13;
  static constexpr int kMost = 1U << (kBits - 1);

  struct Slot {
    uint32_t hash = 0;
    int number = kNone;
  };

  size_t place_of(uint32_t hash) const {
    size_t place = hash >> (32 - kBits);
    while (slots_[place].number != kNone && slots_[place].hash != hash) place = (place + 1) % slots_.size();
    return place;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1U << kBits);
  int size_ = 0;
};

}  // namespace tracevic::evidence
