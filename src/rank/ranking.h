#pragma once

// The answer for one fix, as plain values. Line numbers here count from 1.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "evidence/temporal_graph.h"
#include "git/objects.h"
#include "history/chain.h"

namespace tracevic::rank {

/// One thing that speaks for a candidate.
struct Reason {
  std::string kind;  // A step's kind, or one of the others that docs/find.md lists.
  std::string text;  // A sentence for people.
  std::string path;  // With `line`, the traced line that it concerns, just before the fix; may be empty.
  int line = 0;
  std::string before{}, after{};  // The code that shows it, as the commit found it and left it; may be empty.
};

/// A commit that some of the flaw's sites come from.
struct Origin {
  enum class Role {
    kInducing,
    kLatent,   // It wrote code that was harmless then.
    kTrigger,  // It made that code wrong, and left its lines alone.
  };
  static constexpr std::array<std::string_view, 3> kRoleNames{"inducing", "latent", "trigger"};

  struct Site {
    std::string path;
    int line = 0;
    std::string function;
  };

  git::CommitPtr commit;
  Role role = Role::kInducing;
  std::vector<Site> sites;
};

struct RankedCommit {
  git::CommitPtr commit;
  std::optional<double> probability;  // Only the network gives one.
  std::vector<Reason> evidence;
};

struct TimelineStep {
  git::CommitPtr commit;
  history::StepKind kind = history::StepKind::kCreated;
  std::string path;  // With `line`, where the commit left the line.
  int line = 0;
  std::string before;  // Empty if created.
  std::string after;
  bool moved = false;
  double confidence = 1;  // That this is still the traced line.
};

/// A traced line just before the fix.
struct RootCauseLine {
  std::string path;
  int line = 0;
  std::string text;
  double score = 0;
  evidence::Role role = evidence::Role::kDeleted;
  std::vector<TimelineStep> timeline;  // Newest first.
  history::Chain::End end = history::Chain::End::kOrigin;
  int subgraph = -1;  // An index into the temporal graph's lines.
};

struct Ranking {
  struct Chance {
    git::ObjectId commit;
    double probability = 0;
  };

  change::Fix fix;
  std::vector<RankedCommit> commits;  // Likeliest first.
  std::vector<Chance> shortlist;      // All that the network compared, however few `commits` lists. Likeliest first.
  std::vector<git::ObjectId> selected;
  std::vector<Origin> origins;  // The answer's first.
  std::vector<git::ObjectId> declared;
  std::optional<double> none;        // The probability that the cause is none of the candidates that were compared.
  std::vector<RootCauseLine> lines;  // Best first.
  std::vector<std::string> notes;
  // What the network was given. Only the network's rankings have these, and they need the History to be open.
  std::optional<evidence::TemporalGraph> graph;
  std::shared_ptr<const evidence::Evidence> facts;
};

}  // namespace tracevic::rank
