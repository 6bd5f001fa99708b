#pragma once

// `git blame` over the path logs and deltas that the Tracer reads, so with the index's speed. The Tracer itself sees
// through edits, splits and copies that the SZZ variants by definition do not.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::baselines {

/// Each adds to those before it.
enum class BlameDepth {
  kExact,
  kPastSpace,  // -w
  kPastMoves,  // -M -C: lines moved or copied within the file, or from another file that the commit changed.
};

struct BlameRules {
  BlameDepth depth = BlameDepth::kExact;
  /// --ignore-rev: such a commit hands each line on to the one most like it, and keeps only a line that has none.
  std::function<bool(const git::Commit&, bool renames_file)> skips;
};

/// The commit that last changed a line.
struct Blamed {
  git::CommitPtr commit;  // Null if the history that would tell is cut off or unreadable.
  std::string path;       // With `line`, where the commit left it.
  int line = 0;
  std::string old_path;     // The file in the commit's first parent.
  history::DeltaPtr delta;  // From that file; null if there is none, and for a merge.
};

/// One answer for each of `lines`, which count from 0, of the file at `path` in `commit`.
std::vector<Blamed> blame(history::History& history, const git::ObjectId& commit, const std::string& path,
                          std::span<const int> lines, const BlameRules& rules);

/// V-SZZ's step, repeated: while the blamed commit removed a line much like the blamed one, that line is blamed
/// instead.
void go_to_earliest_versions(history::History& history, std::vector<Blamed>& lines);

}  // namespace tracevic::baselines
