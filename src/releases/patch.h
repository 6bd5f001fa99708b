#pragma once

#include <map>

#include "history/delta.h"

namespace tracevic {

/// What a commit does to code: the tokens that its hunks gain and lose. Layout, comments and context leave no trace.
class Patch {
 public:
  void add(const Delta& delta);

  /// The patch that undoes this one.
  Patch inverse() const;
  /// From 0 to 1, which is for the same patch. Patches that do nothing resemble none.
  float likeness(const Patch& other) const;
  /// The weight of all the tokens gained and lost.
  float weight() const { return gained_weight() + lost_weight(); }
  float gained_weight() const { return shared_weight(gained_, gained_); }
  float lost_weight() const { return shared_weight(lost_, lost_); }

 private:
  using Counts = std::map<Token, int>;

  static float shared_weight(const Counts& a, const Counts& b);

  Counts gained_, lost_;
};

}  // namespace tracevic
