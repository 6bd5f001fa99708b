#pragma once

#include <map>
#include <vector>

#include "evidence/fixed_code.h"
#include "evidence/traced_line.h"
#include "history/tracer.h"

namespace tracevic::evidence {

/// For each path, the terms that it is known to hold and how much each says for it.
using Holdings = std::map<std::string, std::map<int, float>>;

/// The headers that the changed files include and that define what the fix names, or those headers' sources.
Holdings find_included(history::History& history, history::SharedParses& parses, const FixedCode& fix,
                       const Terms& terms);

/// Adds the files that were changed together with the key lines, which often hold the other end of a call.
void add_changed_together(history::Tracer& tracer, const Terms& terms, const std::vector<TracedLine>& lines,
                          Holdings& holdings);

/// The few files, of those that the fix leaves alone, that hold most of what it names. They have no histories yet.
std::vector<std::unique_ptr<FixFile>> read_related_files(history::History& history, history::SharedParses& parses,
                                                         const FixedCode& fix, const Holdings& holdings);

/// A commit made just before the fix. A change often breaks another file and is repaired at once, so these are
/// candidates wherever they changed the tree.
struct RecentCommit {
  git::ObjectId id;
  /// Its changes to the few files that are named most like the fix's, each as a history of that one revision.
  std::vector<history::FileHistory> changes;
};

/// Newest first, without merges.
std::vector<RecentCommit> read_recent_commits(history::History& history, const FixedCode& fix);

}  // namespace tracevic::evidence
