#pragma once

#include <cstddef>
#include <cstdint>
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
  std::string id{};   // Of a record. If empty, it gets a local id or a placeholder.
  std::string url{};  // Of the repository, in a record. If empty, its remote's, or else kNoAddress.
  static constexpr const char* kNoAddress = "https://example.invalid/unknown/unknown";

  // docs/records.md explains these under the options of the same names.
  std::vector<std::string> tags{}, fixed_in{};
  std::string package{};
  /// Only what is published is judged: the releases, the branches of the repository at `url`, and `branches`. The
  /// formats that are records always set this.
  bool is_for_record = false;
  std::vector<std::string> branches{}, aliases{}, references{};
  std::string summary{}, description{}, vendor{}, product{}, organization{};
  std::optional<std::int64_t> modified{};  // An OSV record's time in seconds since 1970; if empty, now.
};

struct RecordUpdate {
  std::string text;                  // The whole record.
  bool is_changed = false;           // Perhaps only in the notes that go with its ranges.
  std::vector<std::string> changes;  // Each range or version that was taken out ("- ") or put in ("+ ").
};

/// What has the flaw and lacks the fix.
struct Impact {
  /// The state of one tag or branch.
  struct Verdict {
    std::string name;
    std::string status;                 // "unaffected", "affected", "fixed" or "unknown".
    std::string reason;                 // A sentence for people.
    std::optional<double> probability;  // That it has the flaw, where the ranker named the inducing commit.
    std::string version;                // Of a tag that is a release of the flawed code.
  };

  /// A commit that brings the flaw or the fix into a branch, or takes it out.
  struct Event {
    Commit commit;
    bool of_fix = false, adds = true;
    std::string basis;  // How that is known; "original" for the fix and the inducing commit themselves.
    std::string text;   // The same for people, such as "copies the fix (same patch)".
  };

  /// Versions in a row with one status. Their tags are those from `begin` up to `end` in `tag_verdicts`.
  struct Range {
    std::size_t begin = 0, end = 0;
    std::string status, first, last;
    std::string next;                   // The version after them, if there is one and it is known to lack the flaw.
    std::optional<double> probability;  // The least of its tags'.
  };
  /// Releases that follow one another in time as well as in number.
  struct Line {
    std::size_t begin = 0, end = 0, module = 0;
    std::vector<Range> ranges, unknown;  // The affected ones, and those that could not be decided.
  };
  struct Package {
    std::string ecosystem, name;  // As OSV writes them.
  };
  /// A part of the project that has its own version numbers; most projects are one.
  struct Module {
    std::vector<Package> packages;
    std::string version_type;  // As CVE records name it.
    /// All its versions, across lines. An affected one that more likely than not lacks the flaw is unknown here.
    std::vector<Range> runs;
  };

  /// The descendants of `introduced` that descend from none of `fixed`, each commit counting as its own descendant.
  struct Span {
    std::string introduced;
    std::vector<std::string> fixed;
    std::string last_affected, limit;  // Only in `first_parent_spans`, as OSV means them.
  };

  /// How the tags would differ if a runner-up were the inducing commit.
  struct Doubt {
    Commit commit;
    double probability = 0;
    std::vector<std::string> also_affected, not_affected;
  };

  std::vector<std::string> introduced;  // The inducing commits that this rests on.
  std::vector<std::string> tags;        // The affected ones: the releases in version order, then any others.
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
  std::vector<std::string> unknown, unknown_branches;  // The tags and branches that could not be decided.
  std::vector<Span> unknown_spans;
  std::vector<Module> modules;
  /// Only for a record: both kinds of span together, and the further ones that osv.dev needs to find the same commits.
  std::vector<Span> record_spans, first_parent_spans;
};

}  // namespace v1
}  // namespace tracevic
