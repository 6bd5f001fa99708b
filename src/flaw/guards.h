#pragma once

// Reads conditions by their meaning, so that a check is recognised in other words. These all demand the same of the
// code that they protect:
//
//   if (n > MAX) return -1;      if (!p || MAX < n) goto fail;      if (n <= MAX) { ... }

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "flaw/text.h"

namespace tracevic::flaw {

/// One comparison or truth test in the condition of an `if` or a loop.
struct Guard {
  uint64_t test = 0;   // A hash of what is tested, the same for `a > b`, `b < a` and `!(a <= b)`.
  bool holds = false;  // What that must be for the protected code to run.
  bool alone = false;  // No other part of the condition can let the protected code run without it.
  uint64_t names = 0;  // A bit for each name in it.
  uint64_t logic = 0;  // A hash of all else: the comparison, the arithmetic, the numbers, `holds` and `alone`.
  Range range;         // Its own tokens.
  Range statement;     // The head, and the body too if that only leaves.

  /// Whether it protects the code at least as `other` does.
  bool does_for(const Guard& other) const {
    return test == other.test && holds == other.holds && (alone || !other.alone);
  }
};

std::vector<Guard> guards_in(std::span<const lang::Token> tokens);

/// Recognises a few words and signs, whether or not a language has them as keywords.
class Words {
 public:
  Words(std::initializer_list<std::string_view> words);
  bool operator()(lang::Token token) const;

 private:
  std::vector<lang::Token> hashes_;
};

}  // namespace tracevic::flaw
