#include "releases/ranges.h"

#include <algorithm>

#include "releases/tags.h"

namespace tracevic::releases {
namespace {

// An urgent release may come this much later than a candidate for the next one.
constexpr int64_t kSiblingGrace = int64_t{45} * 86400;

bool follows(const history::Ancestry& ancestry, size_t ref, size_t last) {
  const Version version(ancestry.refs()[ref].name);
  const Version last_version(ancestry.refs()[last].name);
  const int64_t later_by = ancestry.graph().time(ancestry.tip(ref)) - ancestry.graph().time(ancestry.tip(last));
  return version.is_named_like(last_version) && (ancestry.ref_holds(ref, ancestry.tip(last)) ||
                                                 later_by > (version.is_sibling_of(last_version) ? -kSiblingGrace : 0));
}

}  // namespace

std::vector<ReleaseLine> find_release_lines(const history::Ancestry& ancestry, const BitSet& affected) {
  std::vector<ReleaseLine> lines;
  for (size_t ref = 0, tag = 0, last = 0; ref < ancestry.refs().size(); ++ref) {
    if (!ancestry.refs()[ref].is_tag) continue;
    if (lines.empty() || !follows(ancestry, ref, last)) lines.push_back({.begin = tag});
    std::vector<ReleaseLine::Range>& ranges = lines.back().ranges;
    if (affected[ancestry.tip(ref)]) {
      if (ranges.empty() || ranges.back().end != tag) ranges.push_back({tag, tag});
      ++ranges.back().end;
    }
    lines.back().end = ++tag;
    last = ref;
  }
  return lines;
}

std::vector<Span> find_spans(const history::Ancestry& ancestry, const BitSet& affected) {
  const history::CommitGraph& graph = ancestry.graph();
  std::vector<Span> spans;
  BitSet wanted = affected;  // The affected commits that the last span above them does not hold.
  while (true) {
    std::optional<history::CommitNumber> first;
    for (history::CommitNumber commit = 0; commit < graph.size(); ++commit) {
      if (wanted[commit] && ancestry.is_covered(commit) && (!first || ancestry.comes_before(commit, *first)))
        first = commit;
    }
    if (!first) return spans;

    const BitSet below = ancestry.descendants(*first);
    BitSet closed(graph.size());
    std::vector<history::CommitNumber> ends;
    wanted.remove(below);
    for (history::CommitNumber commit = *first; commit < graph.size(); ++commit) {
      if (!below[commit] || !ancestry.is_covered(commit)) continue;
      const bool was_closed = std::ranges::any_of(graph.parents(commit), [&](auto parent) { return closed[parent]; });
      if (was_closed || !affected[commit]) closed.add(commit);
      if (!was_closed && !affected[commit]) ends.push_back(commit);
      if (was_closed && affected[commit]) wanted.add(commit);
    }
    ancestry.sort(ends);
    Span& span = spans.emplace_back(Span{graph.id(*first)});
    for (const history::CommitNumber end : ends) span.fixed.push_back(graph.id(end));
  }
}

}  // namespace tracevic::releases
