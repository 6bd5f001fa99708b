#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace tracevic::inline base {

/// The same on every machine and in every release: trained models depend on it.
inline uint64_t hash_text(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

/// Folds `value` into `seed`; the order of the calls matters.
inline uint64_t hash_mix(uint64_t seed, uint64_t value) {
  const uint64_t mixed = (seed ^ value) * 0x9e3779b97f4a7c15ULL;
  return mixed ^ (mixed >> 29U);
}

}  // namespace tracevic::inline base
