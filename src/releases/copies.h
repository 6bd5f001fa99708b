#pragma once

// What history proposes: the commits that seem to copy a change or to undo it, by their messages, their authors and
// their patches. judge.h holds those proposals against the code.

#include <map>
#include <string>
#include <vector>

#include "change/markers.h"
#include "change/patch.h"
#include "releases/code_map.h"
#include "releases/event.h"

namespace tracevic::releases {

class CopyFinder {
 public:
  CopyFinder(history::History& history, const history::Ancestry& ancestry, const CodeMap& code)
      : history_(history), ancestry_(ancestry), code_(code) {}

  /// The part itself if it is a commit, then its backports, its upstream originals and the reverts of any of them.
  /// Commits in `passed_over` count only if their messages say so.
  std::vector<Event> find(const change::Part& part, const BitSet& passed_over);

  /// Whether the commit changes code that is no test.
  bool changes_code(history::CommitNumber commit);

 private:
  /// A commit that may copy a change or undo it.
  struct Suspect {
    history::CommitNumber number = 0;
    git::CommitPtr commit;
    change::Markers markers;
    std::string id, subject;
    std::vector<history::DeltaKey> changes;  // To the files that matter.

    /// Whether one of `ids` is its own, or the one that it was copied from.
    bool is_among(const std::vector<std::string>& ids) const;
    bool has_authorship_of(const Suspect& other) const;
    /// One subject holds the other, as when a backport gains a prefix, or both messages cite one CVE.
    bool shares_a_topic_with(const Suspect& other) const;
  };
  class Search;

  std::vector<Suspect> read_suspects(const std::vector<history::CommitNumber>& numbers);
  std::vector<Suspect> gather(const Suspect& original, const BitSet& earlier);
  std::vector<history::DeltaKey> code_changes(const history::Changes& changes) const;
  std::shared_ptr<const change::Patch> patch_of(const Suspect& suspect);

  history::History& history_;
  const history::Ancestry& ancestry_;
  const CodeMap& code_;
  Cache<change::Patch> patches_{16U << 20U};
};

}  // namespace tracevic::releases
