#pragma once

#include <vector>

#include "history/delta.h"

namespace tracevic::change {

/// The tokens of `a` that `b` lacks, counting repeats, sorted.
std::vector<lang::Token> tokens_missing(std::span<const lang::Token> a, std::span<const lang::Token> b);

/// The weight of the tokens that both have, counting repeats.
float shared_weight(std::span<const lang::Token> a, std::span<const lang::Token> b);

/// The tokens of code that one hunk removes and does not add again, and the reverse.
struct NetChange {
  NetChange(const history::Delta& delta, int hunk);
  float weight() const { return lang::total_weight(lost) + lang::total_weight(gained); }

  std::vector<lang::Token> lost, gained;
};

/// What a commit does to code: the tokens that its hunks gain and lose. Layout, comments and context do not count.
class Patch {
 public:
  void add(std::span<const history::DeltaPtr> deltas);

  /// The patch that undoes this one.
  Patch inverse() const;
  /// From 0 to 1, which is for the same patch. One that changes only layout, comments or the punctuation of a string is
  /// either the same as another or not.
  float likeness(const Patch& other) const;
  /// From 0 to 1: how much of `part` this patch does too.
  float share_of(const Patch& part) const;
  /// The weight of all the tokens gained and lost.
  float weight() const { return gained_weight() + lost_weight(); }
  float gained_weight() const { return lang::total_weight(gained_); }
  float lost_weight() const { return lang::total_weight(lost_); }
  size_t bytes() const { return sizeof(lang::Token) * (gained_.capacity() + lost_.capacity()); }

 private:
  using Bag = std::vector<lang::Token>;  // Sorted, with repeats.

  static float common_weight(const Bag& a, const Bag& b);

  Bag gained_, lost_;
  uint64_t added_text_ = 0, removed_text_ = 0;  // Hashes, for a patch that moves no token.
};

}  // namespace tracevic::change
