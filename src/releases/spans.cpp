// Sets of commits as git ranges.
//
// By OSV's and CVE's rules, a range holds all that descends from its start and from none of its ends. By default,
// osv.dev reads a range that has an end otherwise: it walks first parents back from each end, and keeps the walk only
// if that meets the start. It would find nothing of a flaw that was merged from a side branch, and no unfixed branch.
// So a record also has a range for each stretch of first parents that such a walk would miss. Under the formats' own
// rules these add no commit.

#include <algorithm>

#include "releases/ranges.h"

namespace tracevic::releases {
namespace {

using history::Ancestry;
using history::CommitNumber;

/// The span that starts at `first` and ends wherever a commit is not `affected`. `closed` gets all from those ends on.
Span span_from(const Ancestry& ancestry, CommitNumber first, const BitSet& affected, BitSet& closed) {
  const history::CommitGraph& graph = ancestry.graph();
  const BitSet below = ancestry.descendants(first);
  closed = BitSet(graph.size());
  std::vector<CommitNumber> ends;
  for (CommitNumber commit = first; commit < graph.size(); ++commit) {
    if (!below[commit] || !ancestry.is_covered(commit)) continue;
    const bool was_closed = std::ranges::any_of(graph.parents(commit), [&](auto parent) { return closed[parent]; });
    if (was_closed || !affected[commit]) closed.add(commit);
    if (!was_closed && !affected[commit]) ends.push_back(commit);
  }
  ancestry.sort(ends);
  Span span{graph.id(first)};
  span.fixed.reserve(ends.size());
  for (const CommitNumber end : ends) span.fixed.push_back(graph.id(end));
  return span;
}

BitSet commits_in(const Ancestry& ancestry, const Span& span) {
  BitSet commits = ancestry.descendants(ancestry.number(span.introduced));
  for (const git::ObjectId& end : span.fixed) commits.remove(ancestry.descendants(ancestry.number(end)));
  return commits;
}

class FirstParentWalk {
 public:
  FirstParentWalk(const Ancestry& ancestry, const BitSet& affected)
      : ancestry_(ancestry),
        graph_(ancestry.graph()),
        affected_(affected),
        found_(graph_.size()),
        seen_(graph_.size()) {}

  std::vector<Span> complete(const std::vector<Span>& spans) {
    for (const Span& span : spans) {
      mark(span);
      for (const git::ObjectId& end : span.fixed) tips_.push_back(ancestry_.number(end));
    }
    // Branches and new tags go first, since one walk from them passes many old tags.
    for (size_t ref = ancestry_.refs().size(); ref-- > 0;) tips_.push_back(ancestry_.tip(ref));
    for (size_t next = 0; next < tips_.size();) walk(tips_[next++]);
    return std::move(added_);
  }

 private:
  std::optional<CommitNumber> first_parent(CommitNumber commit) const {
    return graph_.parents(commit).empty() ? std::nullopt : std::optional(graph_.parents(commit).front());
  }
  bool is_missed(std::optional<CommitNumber> commit) const { return commit && affected_[*commit] && !found_[*commit]; }

  /// Notes what osv.dev finds in a span.
  void mark(const Span& span) {
    const CommitNumber first = ancestry_.number(span.introduced);
    if (span.fixed.empty()) found_.add(ancestry_.descendants(first));
    for (const git::ObjectId& end : span.fixed) {
      BitSet path(graph_.size());
      for (auto commit = first_parent(ancestry_.number(end)); commit && *commit >= first;
           commit = first_parent(*commit))
        path.add(*commit);
      if (path[first]) found_.add(path);
    }
  }

  void walk(CommitNumber tip) {
    std::optional<CommitNumber> child;
    for (std::optional<CommitNumber> commit = tip; commit && !seen_[*commit]; commit = first_parent(*commit)) {
      seen_.add(*commit);
      if (is_missed(commit)) add_stretch(*commit, child);
      child = commit;
    }
  }

  void add_stretch(CommitNumber last, std::optional<CommitNumber> child) {
    CommitNumber first = last;
    for (found_.add(first); is_missed(first_parent(first)); found_.add(first)) first = *first_parent(first);
    // If a merge brought the flaw to this branch, the commits that it came with count too.
    if (const auto before = first_parent(first); before && !affected_[*before])
      tips_.insert(tips_.end(), graph_.parents(first).begin() + 1, graph_.parents(first).end());

    BitSet closed;
    Span span = span_from(ancestry_, first, affected_, closed);
    const bool is_ended = child && !affected_[*child];
    if (is_ended && std::ranges::count(span.fixed, graph_.id(*child)) == 0) span.fixed.push_back(graph_.id(*child));
    if (is_ended || span.fixed.empty()) {
      mark(span);
      added_.push_back(std::move(span));
    } else if (ends_all_branches(first, last)) {
      added_.push_back({.introduced = graph_.id(first), .last_affected = graph_.id(last)});
    } else {
      // A limit holds a range to the ancestors of one commit, which is itself left out.
      added_.push_back({.introduced = graph_.id(first), .limit = graph_.id(last)});
      added_.push_back({.introduced = graph_.id(last), .last_affected = graph_.id(last)});
    }
  }

  /// Whether all that descends from `first` is affected, but for what comes after `last`.
  bool ends_all_branches(CommitNumber first, CommitNumber last) const {
    BitSet others = ancestry_.descendants(first);
    others.remove(ancestry_.descendants(last));
    for (CommitNumber commit = first; commit < graph_.size(); ++commit) {
      if (others[commit] && ancestry_.is_covered(commit) && !affected_[commit]) return false;
    }
    return true;
  }

  const Ancestry& ancestry_;
  const history::CommitGraph& graph_;
  const BitSet& affected_;
  BitSet found_, seen_;
  std::vector<CommitNumber> tips_;
  std::vector<Span> added_;
};

}  // namespace

std::vector<Span> find_spans(const Ancestry& ancestry, const BitSet& affected) {
  std::vector<Span> spans;
  BitSet wanted = affected;  // The affected commits that the last span above them does not hold.
  while (true) {
    std::optional<CommitNumber> first;
    for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
      if (wanted[commit] && ancestry.is_covered(commit) && (!first || ancestry.comes_before(commit, *first)))
        first = commit;
    }
    if (!first) return spans;
    BitSet closed;
    spans.push_back(span_from(ancestry, *first, affected, closed));
    wanted.remove(ancestry.descendants(*first));
    for (CommitNumber commit = *first; commit < ancestry.graph().size(); ++commit) {
      if (closed[commit] && affected[commit]) wanted.add(commit);
    }
  }
}

void add_record_spans(const Ancestry& ancestry, Releases& releases) {
  BitSet at_risk(ancestry.graph().size());
  for (const std::vector<Span>* spans : {&releases.spans, &releases.unknown_spans}) {
    for (const Span& span : *spans) at_risk.add(commits_in(ancestry, span));
  }
  releases.record_spans = find_spans(ancestry, at_risk);
  releases.first_parent_spans = FirstParentWalk(ancestry, at_risk).complete(releases.record_spans);
}

}  // namespace tracevic::releases
