#pragma once

#include <functional>
#include <span>
#include <vector>

#include "evidence/candidate.h"
#include "evidence/related.h"
#include "history/tracer.h"

namespace tracevic::evidence {

/// All that history says about one fix, before the network weighs it. Nothing in it depends on the ids, trailers or
/// quotations in the fix's message, or on any commit that is not an ancestor of the fix.
class Evidence {
 public:
  /// How many candidates the network compares.
  static constexpr size_t kShortlist = 40;

  Evidence(history::History& history, history::SharedParses& parses, const change::Fix& given,
           size_t most_shortlisted = kShortlist);

  FixedCode fix;
  Terms terms;
  history::Tracer tracer;
  std::vector<RecentCommit> recent;
  std::vector<TracedLine> lines;  // The changed files' come first, most important first.
  /// Every commit that touched an opened file or is recent, most promising first.
  std::vector<Candidate> candidates;
  size_t shortlisted = 0;

  std::span<const Candidate> shortlist() const { return std::span(candidates).first(shortlisted); }

  /// The weight of the key lines for which `holds` is true, as a share of all of them.
  double key_share(const std::function<bool(const TracedLine&)>& holds) const;
  /// How plainly the fix undoes any of the shortlist. Where it does, who first wrote the code matters little.
  double most_undone() const;
  /// From 0 for changed files with no history to 1 for a long one, in which rewrites may have piled up on a flaw.
  float maturity() const;

 private:
  void open_files(size_t first);
  void trace_lines(size_t first);
  void weigh_candidates();
  void note_broken_chains();
};

}  // namespace tracevic::evidence
