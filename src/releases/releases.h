#pragma once

// Which releases a flaw is in, as plain values.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "git/objects.h"
#include "releases/event.h"

namespace tracevic::releases {

/// Who named the inducing commit.
enum class Source { kGiven, kTrailer, kRanker };
constexpr std::array<std::string_view, 3> kSourceNames{"given", "trailer", "ranker"};

/// A commit that brings the flaw or the fix into a branch, or takes it out.
struct Turn {
  git::CommitPtr commit;
  bool of_fix = false;
  bool adds = true;
  Basis basis = Basis::kOriginal;
  bool is_doubtful = false;  // From here on the code shows neither the fix nor the flaw for certain.
};

enum class Status { kUnaffected, kAffected, kFixed, kUnknown };
constexpr std::array<std::string_view, 4> kStatusNames{"unaffected", "affected", "fixed", "unknown"};

/// The state of one tag or branch.
struct Verdict {
  std::string name;
  Status status = Status::kUnaffected;
  std::string reason;                 // A sentence for people.
  std::optional<double> probability;  // That it has the flaw, where the ranker named the inducing commit.
  std::string version;                // Of a tag that is a release of the flawed code.
};

/// Versions in a row with one status. Their tags are those from `begin` up to `end` in Releases::tags.
struct Range {
  size_t begin = 0, end = 0;
  Status status = Status::kAffected;
  std::string first, last;
  std::string next;                   // The version after them, if there is one and it is known to lack the flaw.
  std::optional<double> probability;  // The least of its tags'.
};

/// Releases that follow one another in time as well as in number.
struct ReleaseLine {
  size_t begin = 0, end = 0;  // In Releases::tags.
  size_t module = 0;
  std::vector<Range> ranges, unknown;  // The affected ones, and those that could not be decided.
};

struct Package {
  std::string ecosystem, name;  // As OSV writes them.

  bool operator==(const Package&) const = default;
};

/// A part of a project that has its own version numbers; most projects are one.
struct Module {
  std::vector<Package> packages;
  std::string version_type;  // As CVE records name it.
  /// All its versions in order, across lines. An affected one that more likely than not lacks the flaw is unknown here.
  std::vector<Range> runs;
};

/// The descendants of `introduced` that descend from none of `fixed`, each commit counting as its own descendant.
struct Span {
  git::ObjectId introduced;
  std::vector<git::ObjectId> fixed;
  git::ObjectId last_affected, limit;  // Only in `first_parent_spans`, as OSV means them.
};

/// How the answer would differ if a runner-up were the inducing commit.
struct Doubt {
  git::CommitPtr commit;
  double probability = 0;
  std::vector<std::string> also_affected, not_affected;
};

struct Releases {
  std::vector<git::CommitPtr> introduced;
  Source source = Source::kGiven;
  std::vector<Turn> turns;
  std::vector<Verdict> tags, branches;  // The releases come first, in version order.
  std::vector<Module> modules;
  std::vector<ReleaseLine> lines;
  /// Together, all the affected commits. The last span that a commit descends from also decides it alone.
  std::vector<Span> spans;
  std::vector<Span> unknown_spans;  // The same for the commits that could not be decided.
  /// For a record: both kinds together, and the further ones that osv.dev needs to find the same commits.
  std::vector<Span> record_spans, first_parent_spans;
  std::vector<Doubt> doubts;
  std::vector<std::string> files;  // The fixed files that were compared.
  std::vector<std::string> notes;
};

/// The names of those that are affected.
std::vector<std::string> affected_names(const std::vector<Verdict>& verdicts);

/// What a turn does and how that is known, such as "backports the fix (same patch)".
std::string describe(const Turn& turn);

}  // namespace tracevic::releases
