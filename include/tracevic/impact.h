#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tracevic/findings.h"

namespace tracevic {
inline namespace v1 {

struct ImpactOptions {
  /// The inducing commits. Without them, those that the fix's `Fixes:` trailers name; else the ranker's answer, with an
  /// older candidate where that is in doubt.
  std::vector<std::string> introduced;
  bool explains = false;  // Text and JSON give the reason for each verdict.
  bool colour = false;
  std::string id{};   // Of an OSV record. If empty, a local id is made from the fix's.
  std::string url{};  // Of the repository, in OSV and CVE records. If empty, its remote's.
};

/// What has the flaw and lacks the fix.
struct Impact {
  /// The state of one tag or branch.
  struct Verdict {
    std::string name;
    std::string status;                 // "unaffected", "affected", "fixed" or "unknown".
    std::string reason;                 // A sentence for people.
    std::optional<double> probability;  // That it has the flaw, where the ranker named the inducing commit.
  };

  /// A commit that brings the flaw or the fix into a branch, or takes it out.
  struct Event {
    Commit commit;
    bool of_fix = false, adds = true;
    std::string basis;  // How that is known; "original" for the fix and the inducing commit themselves.
    std::string text;   // The same for people, such as "copies the fix (same patch)".
  };

  /// The tags from `begin` up to but not including `end`, as indices into `tag_verdicts`.
  struct Range {
    std::size_t begin = 0, end = 0;
  };
  /// Tags that follow one another, and the runs of affected ones among them.
  struct Line : Range {
    std::vector<Range> ranges;
  };

  /// The descendants of `introduced` that descend from none of `fixed`, each commit counting as its own descendant.
  struct Span {
    std::string introduced;
    std::vector<std::string> fixed;
  };

  /// How the tags would differ if a runner-up were the inducing commit.
  struct Doubt {
    Commit commit;
    double probability = 0;
    std::vector<std::string> also_affected, not_affected;
  };

  std::vector<std::string> introduced;  // The inducing commits that this rests on.
  std::vector<std::string> tags;        // The affected ones, in version order.
  std::vector<std::string> branches;
  std::vector<std::string> notes;  // Anything that limited the analysis: `findings.notes`, then `release_notes`.

  Findings findings;           // Nothing is ranked in it unless the ranker was needed.
  std::vector<Commit> causes;  // `introduced` in full.
  std::string source;          // Who named them: "given", "trailer" or "ranker".
  std::vector<Verdict> tag_verdicts, branch_verdicts;
  std::vector<Line> lines;
  std::vector<Event> events;
  std::vector<Span> spans;  // All the affected commits. The last span that a commit descends from decides it alone.
  std::vector<Doubt> doubts;
  std::vector<std::string> files;  // The fixed files that were compared.
  std::vector<std::string> release_notes;
};

}  // namespace v1
}  // namespace tracevic
