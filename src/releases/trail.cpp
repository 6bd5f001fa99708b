#include "releases/trail.h"

#include <algorithm>

namespace tracevic::releases {

history::CommitNumber number_of(const history::Ancestry& ancestry, const Trail& trail) {
  return ancestry.number(trail.probe->subject().commit->id);
}

std::vector<history::CommitNumber> base_of(const history::Ancestry& ancestry, const Trail& part) {
  const std::span<const history::CommitNumber> parents = ancestry.graph().parents(number_of(ancestry, part));
  return {parents.begin(), parents.begin() + std::min<size_t>(1, parents.size())};
}

bool has_any_part(std::span<const Trail> fix, history::CommitNumber commit) {
  return std::ranges::any_of(fix, [&](const Trail& part) { return part.presence.holds(commit); });
}

bool any_parent(const history::Ancestry& ancestry, history::CommitNumber commit, const Test& test) {
  return std::ranges::any_of(ancestry.graph().parents(commit), test);
}

history::CommitNumber find_turn(const history::CommitGraph& graph, history::CommitNumber commit, const Test& test) {
  while (true) {
    // Steps back along first parents double until one fails, and then halve.
    std::vector<history::CommitNumber> line{commit};
    const auto passes_at = [&](size_t steps) {
      while (line.size() <= steps && !graph.parents(line.back()).empty()) line.push_back(graph.parents(line.back())[0]);
      return steps < line.size() && test(line[steps]);
    };
    size_t passing = 0;
    size_t failing = 1;
    for (; passes_at(failing); failing *= 2) passing = failing;
    while (failing - passing > 1) {
      const size_t middle = (passing + failing) / 2;
      (passes_at(middle) ? passing : failing) = middle;
    }
    const std::span<const history::CommitNumber> parents = graph.parents(line[passing]);
    const auto merged = std::ranges::find_if(parents, test);
    if (merged == parents.end()) return line[passing];
    commit = *merged;
  }
}

void read_tips(const history::Ancestry& ancestry, Trail& trail, size_t most_bytes, const Test& test) {
  std::vector<history::CommitNumber> tips;
  for (size_t ref = ancestry.refs().size(); ref-- > 0;) {
    if (test(ancestry.tip(ref))) tips.push_back(ancestry.tip(ref));
  }
  trail.checked = trail.probe->prepare(tips, most_bytes);
  trail.is_sampled = trail.checked.size() < tips.size();
}

void run_checks(const history::Ancestry& ancestry, const Trail& trail, std::vector<history::CommitNumber> also,
                const std::vector<Check>& checks) {
  also.insert(also.end(), trail.checked.begin(), trail.checked.end());
  ancestry.sort(also);
  std::vector<BitSet> excused(checks.size(), BitSet(ancestry.graph().size()));
  for (const history::CommitNumber point : also) {
    for (size_t i = 0; i < checks.size(); ++i) {
      if (excused[i][point] || !checks[i].contradicts(point)) continue;
      const history::CommitNumber turn = find_turn(ancestry.graph(), point, checks[i].contradicts);
      if (!checks[i].settle(turn)) excused[i].add(ancestry.descendants(turn));
    }
  }
}

bool record(Trail& trail, bool is_sure, const Event& event) {
  if (is_sure) trail.presence.add(event);
  return is_sure;
}

}  // namespace tracevic::releases
