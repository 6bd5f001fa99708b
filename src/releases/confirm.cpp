#include "releases/confirm.h"

#include <algorithm>

namespace tracevic {
namespace {

using Test = std::function<bool(CommitNumber)>;

// Code that is this much older than an inducing commit only happens to look like what it wrote.
constexpr int64_t kLongBefore = int64_t{365} * 86400;

CommitNumber number_of(const Ancestry& ancestry, const Trail& trail) {
  return ancestry.number(trail.probe->subject().commit->id);
}

/// An ancestor of `commit` that passes `test` while none of its parents does. `commit` must pass.
CommitNumber find_turn(const CommitGraph& graph, CommitNumber commit, const Test& test) {
  while (true) {
    // Steps back along first parents double until one fails, and then halve.
    std::vector<CommitNumber> line{commit};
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
    const std::span<const CommitNumber> parents = graph.parents(line[passing]);
    const auto merged = std::ranges::find_if(parents, test);
    if (merged == parents.end()) return line[passing];
    commit = *merged;
  }
}

/// One way in which code can contradict history.
struct Check {
  Test contradicts;
  /// Given the commit where that starts, records an event and returns true, or returns false to let history stand.
  Test settle;
};

/// Runs the checks at the refs and at `also`, oldest first, so that one event serves all that follow it.
void run_checks(const Ancestry& ancestry, std::vector<CommitNumber> also, const std::vector<Check>& checks) {
  for (size_t ref = 0; ref < ancestry.refs().size(); ++ref) also.push_back(ancestry.tip(ref));
  ancestry.sort(also);
  std::vector<BitSet> excused(checks.size(), BitSet(ancestry.graph().size()));
  for (const CommitNumber point : also) {
    for (size_t i = 0; i < checks.size(); ++i) {
      if (excused[i][point] || !checks[i].contradicts(point)) continue;
      const CommitNumber turn = find_turn(ancestry.graph(), point, checks[i].contradicts);
      if (!checks[i].settle(turn)) excused[i].add(ancestry.descendants(turn));
    }
  }
}

/// The commits of the refs that pass, newest version first, which suits the way that git packs their files.
std::vector<CommitNumber> tips_where(const Ancestry& ancestry, const Test& test) {
  std::vector<CommitNumber> tips;
  for (size_t ref = ancestry.refs().size(); ref-- > 0;) {
    if (test(ancestry.tip(ref))) tips.push_back(ancestry.tip(ref));
  }
  return tips;
}

bool any_parent(const Ancestry& ancestry, CommitNumber commit, const Test& test) {
  return std::ranges::any_of(ancestry.graph().parents(commit), test);
}

bool record(Trail& trail, bool is_sure, const Event& event) {
  if (is_sure) trail.presence.add(event);
  return is_sure;
}

/// The commit that a fix was made on, if it has one.
std::vector<CommitNumber> base_of(const Ancestry& ancestry, const Trail& part) {
  const std::span<const CommitNumber> parents = ancestry.graph().parents(number_of(ancestry, part));
  return {parents.begin(), parents.begin() + std::min<size_t>(1, parents.size())};
}

BitSet before_fix(const Ancestry& ancestry, std::span<const Trail> fix) {
  BitSet commits(ancestry.graph().size());
  for (const Trail& part : fix) commits.add(ancestry.ancestors(number_of(ancestry, part)));
  return commits;
}

bool has_any_part(std::span<const Trail> fix, CommitNumber commit) {
  return std::ranges::any_of(fix, [&](const Trail& part) { return part.presence.holds(commit); });
}

}  // namespace

void confirm_flaw(const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix) {
  Probe& probe = *flaw.probe;
  const BitSet earlier = ancestry.ancestors(number_of(ancestry, flaw));
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  BitSet related(ancestry.graph().size());
  for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    if (earlier[commit] || any_parent(ancestry, commit, [&](CommitNumber parent) { return related[parent]; }))
      related.add(commit);
  }
  const auto is_open = [&](CommitNumber commit) { return related[commit] && !has_any_part(fix, commit); };

  const Check gained{
      [&](CommitNumber commit) {
        return is_open(commit) && !flaw.presence.holds(commit) && !earlier[commit] && probe.read(commit).shows_change();
      },
      [&](CommitNumber turn) {
        const bool had_it =
            any_parent(ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).has_change(); });
        const bool is_too_old = ancestry.graph().time(turn) < probe.subject().commit->author_time - kLongBefore;
        return record(flaw, !had_it && !is_too_old, {turn, true, Basis::kCode});
      }};
  const Check lost{[&](CommitNumber commit) {
                     return is_open(commit) && flaw.presence.holds(commit) && !leads_to_fix[commit] &&
                            probe.read(commit).is_as_before();
                   },
                   [&](CommitNumber turn) {
                     const bool had_it = any_parent(
                         ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).has_change(); });
                     return record(flaw, had_it, {turn, false, Basis::kCode});
                   }};
  probe.prepare(tips_where(ancestry, [&](CommitNumber tip) { return is_open(tip) && !earlier[tip]; }));
  const std::vector<CommitNumber> base = base_of(ancestry, fix.front());
  run_checks(ancestry, base, {gained, lost});

  // The fix was needed, so whatever seemed to undo the flaw on the way to it did not.
  if (!base.empty() && !flaw.presence.holds(base.front())) {
    const BitSet before = ancestry.ancestors(base.front());
    flaw.presence.remove_if([&](const Event& event) { return !event.adds && before[event.commit]; });
  }
}

void confirm_fix(History& history, const Ancestry& ancestry, Trail& part, const BitSet& flawed) {
  Probe& probe = *part.probe;
  const std::vector<CommitNumber> base = base_of(ancestry, part);
  const BitSet earlier = base.empty() ? BitSet(ancestry.graph().size()) : ancestry.ancestors(base.front());

  const Check gained{
      [&](CommitNumber commit) {
        return flawed[commit] && !part.presence.holds(commit) && probe.read(commit).has_change();
      },
      [&](CommitNumber turn) {
        const bool turns =
            any_parent(ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).is_as_before(); });
        const bool had_it =
            any_parent(ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).has_change(); });
        const Reading reading = probe.read(turn);
        const bool is_sure = turns || (!earlier[turn] && (had_it ? reading.fit >= 0.9F : reading.shows_change()));
        return record(part, is_sure, {turn, true, Basis::kCode});
      }};
  const Check lost{[&](CommitNumber commit) {
                     return flawed[commit] && part.presence.holds(commit) && probe.read(commit).is_as_before();
                   },
                   [&](CommitNumber turn) {
                     const bool had_it = any_parent(
                         ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).has_change(); });
                     const CommitPtr commit = history.repository().commit(ancestry.graph().id(turn));
                     const bool is_sure =
                         had_it && (earlier[turn] || commit->parents.size() > 1 || !probe.may_replace(*commit));
                     if (had_it && !is_sure) part.replacements.push_back(turn);
                     return record(part, is_sure, {turn, false, Basis::kCode});
                   }};
  probe.prepare(tips_where(ancestry, [&](CommitNumber tip) { return flawed[tip]; }));
  run_checks(ancestry, base, {gained, lost});

  // The fix was needed, so whatever seemed to make it on the way there did not.
  while (!base.empty() && part.presence.holds(base.front())) {
    const CommitNumber wrong = part.presence.cause(base.front())->commit;
    part.presence.remove_if([&](const Event& event) { return event.commit == wrong; });
  }
}

bool confirm_flawed_code(History& history, const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix) {
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  bool moved = false;
  const Check removed{
      [&](CommitNumber commit) {
        return flaw.presence.holds(commit) && !leads_to_fix[commit] && !has_any_part(fix, commit) &&
               std::ranges::all_of(fix, [&](const Trail& part) { return part.probe->read(commit).lacks_the_code(); });
      },
      [&](CommitNumber turn) {
        const CommitPtr commit = history.repository().commit(ancestry.graph().id(turn));
        bool had_it = false;
        bool kept_it = false;
        for (const Trail& part : fix) {
          if (!any_parent(ancestry, turn, [&](CommitNumber parent) { return part.probe->read(parent).has_the_code(); }))
            continue;
          had_it = true;
          kept_it |= part.probe->follow_move(*commit);
        }
        moved |= kept_it;
        return record(flaw, had_it && !kept_it, {turn, false, Basis::kRemoval}) || kept_it;
      }};
  run_checks(ancestry, {}, {removed});
  return moved;
}

}  // namespace tracevic
