#pragma once

// This folder gathers what history says about a fix. fixed_code.h opens the fix's files. traced_line.h finds the names
// that it is about (its terms) and picks the lines to follow, and each line gets its chain. Every commit that is met
// becomes a Candidate, credited with what it did to those lines and terms. features.h turns that into named numbers,
// and temporal_graph.h packs them into the Sample that the network reads.
//
//   const Evidence evidence(history, session.parses(), fix, {});
//   for (const Candidate& candidate : evidence.shortlist()) show(candidate.id, candidate.role(Role::kDeleted).origin);
//   const Sample sample = build_temporal_graph(history, session.parses(), evidence).sample;

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "evidence/candidate.h"
#include "evidence/fixed_code.h"
#include "evidence/traced_line.h"
#include "history/tracer.h"

namespace tracevic::evidence {

/// For each path, the terms that it is known to hold, each with a weight.
using TermsByFile = std::map<std::string, std::map<int, float>>;

/// The headers that the changed files include and that define what the fix names, or those headers' sources.
TermsByFile find_included(history::History& history, history::SharedParses& parses, const FixedCode& fix,
                          const Terms& terms);

/// Adds the files that were changed together with the key lines, which often hold the other end of a call.
void add_changed_together(history::Tracer& tracer, const Terms& terms, const std::vector<TracedLine>& lines,
                          TermsByFile& terms_by_file);

/// The few files, of those that the fix leaves alone, that hold most of what it names. They have no histories yet.
std::vector<std::unique_ptr<FixFile>> read_related_files(history::History& history, history::SharedParses& parses,
                                                         const FixedCode& fix, const TermsByFile& terms_by_file);

/// A commit made just before the fix. A change often breaks another file and is repaired at once, so these are
/// candidates wherever they changed the tree.
struct RecentCommit {
  git::ObjectId id;
  /// Its changes to the few files that are named most like the fix's, each as a history of that one revision.
  std::vector<history::FileHistory> changes;
};

/// Newest first, without merges.
std::vector<RecentCommit> read_recent_commits(history::History& history, const FixedCode& fix);

/// All that history says about one fix, before the network weighs it. Nothing in it depends on the ids, trailers or
/// quotations in the fix's message, or on any commit that is not an ancestor of the fix.
class Evidence {
 public:
  /// How many candidates the network compares.
  static constexpr size_t kShortlist = 40;

  struct Options {
    bool is_vulnerability = true;
    size_t most_shortlisted = kShortlist;
    bool with_details = true;  // Only the network needs them.
  };

  Evidence(history::History& history, history::SharedParses& parses, const change::Fix& given, const Options& options);

  bool is_vulnerability;
  FixedCode fix;
  Terms terms;
  history::Tracer tracer;
  std::vector<RecentCommit> recent;
  std::vector<TracedLine> lines;  // The changed files' come first, most important first.
  std::vector<FlawHistory> flaw;  // One for each of the fix's regions.
  /// Every commit that touched an opened file or is recent, most promising first.
  std::vector<Candidate> candidates;
  size_t shortlisted = 0;

  std::span<const Candidate> shortlist() const { return std::span(candidates).first(shortlisted); }

  /// The weight of the key lines for which `holds` is true, as a share of all of them.
  double key_share(const std::function<bool(const TracedLine&)>& holds) const;
  /// How plainly the fix undoes any of the shortlist. Where it does, who first wrote the code matters little.
  double most_undone() const;

 private:
  void open_files(size_t first);
  void trace_lines(size_t first);
  void weigh_candidates();
  void note_broken_chains();
};

}  // namespace tracevic::evidence
