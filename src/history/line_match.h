#pragma once

#include <span>

#include "history/delta.h"

namespace tracevic::history {

/// From 0 to 1: the weight of the tokens that two lines share, against the weight of both.
float similarity(std::span<const lang::Token> a, std::span<const lang::Token> b);

/// The line on one side of a change that a line on the other side continues.
struct LineMatch {
  enum class Quality {
    kNone,
    kGuess,  // It stood in the same place, but little of it is left, or another line continues it better.
    kSimilar,
    kSame,  // The same tokens, though perhaps split or joined differently.
  };

  Quality quality = Quality::kNone;
  int index = -1;         // Into the searched side.
  float similarity = 0;   // Of the best line, even if that is no match.
  float score = 0;        // Orders matches from different sides.
  bool in_place = false;  // In the same hunk.

  bool found() const { return quality >= Quality::kSimilar; }
};

/// Where the searched side lies, which sets how much evidence a match needs.
enum class Reach { kSameDelta, kOtherDelta };

/// Looks in `searched` for the counterpart of line `index` of `own`, judging by its tokens and by its neighbours'.
LineMatch match_line(const Side& own, int index, const Side& searched, Reach reach);

}  // namespace tracevic::history
