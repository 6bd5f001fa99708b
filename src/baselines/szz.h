#pragma once

#include "baselines/blame.h"
#include "rank/ranking.h"

namespace tracevic::baselines {

enum class LineChoice {
  kDeleted,
  kDeletedCode,  // Neither blank nor only a comment.
  kWithContext,  // Also the three lines each side of code that is only added, to a function that was there before.
};

/// A variant of SZZ: which lines it blames, how, and what it makes of the commits. docs/baselines.md has the sources.
struct SzzPolicy {
  enum class Skips {
    kNone,
    kLarge,        // Commits that change more than 20 files.
    kMetaChanges,  // Also merges, and commits that rename the file.
  };
  enum class Picks { kAll, kNewest, kLargest };

  LineChoice lines = LineChoice::kDeleted;
  BlameDepth depth = BlameDepth::kExact;
  Skips skips = Skips::kNone;
  Picks picks = Picks::kAll;
  bool follows_edits = false;  // Goes on with the most similar line that the blamed commit removed.
  bool only_product = false;   // Leaves out the files that are outside the product.
};

/// Every commit that the variant blames, those with more lines first, and none selected yet.
rank::Ranking blame_fix(history::History& history, const change::Fix& fix, const SzzPolicy& policy);

/// The last change to each of the best `most` lines of the network's ranking, in their order, and none selected yet.
rank::Ranking blame_top_lines(rank::Ranking ranked, size_t most);

/// Keeps the commits that the variant picks, and selects them.
void pick_commits(history::History& history, rank::Ranking& ranking, SzzPolicy::Picks picks);

}  // namespace tracevic::baselines
