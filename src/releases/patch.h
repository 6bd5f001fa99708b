#pragma once

#include <vector>

#include "history/delta.h"

namespace tracevic {

/// What a commit does to code: the tokens that its hunks gain and lose. Layout, comments and context leave no trace.
class Patch {
 public:
  void add(const Delta& delta);

  /// The patch that undoes this one.
  Patch inverse() const;
  /// From 0 to 1, which is for the same patch. One that changes only layout, comments or the punctuation of a string is
  /// either the same as another or not.
  float likeness(const Patch& other) const;
  /// The weight of all the tokens gained and lost.
  float weight() const { return gained_weight() + lost_weight(); }
  float gained_weight() const { return total_weight(gained_); }
  float lost_weight() const { return total_weight(lost_); }
  size_t bytes() const { return sizeof(Token) * (gained_.capacity() + lost_.capacity()); }
  /// Of the tokens that one hunk loses and another gains.
  float moved_weight() const { return shared_weight(gained_, lost_); }

 private:
  using Bag = std::vector<Token>;  // Sorted, with repeats.

  static float shared_weight(const Bag& a, const Bag& b);

  Bag gained_, lost_;
  uint64_t added_text_ = 0, removed_text_ = 0;  // Hashes, for a patch that moves no token.
};

}  // namespace tracevic
