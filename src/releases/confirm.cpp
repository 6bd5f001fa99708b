#include "releases/confirm.h"

#include <algorithm>

namespace tracevic {
namespace {

using Test = std::function<bool(CommitNumber)>;

// Code that is this much older than an inducing commit only happens to look like what it wrote.
constexpr int64_t kLongBefore = int64_t{365} * 86400;
// How much text is read at the refs. An inducing commit gets less, since each runner-up is one too.
constexpr size_t kBytesForFix = 32U << 20U;
constexpr size_t kBytesForFlaw = 8U << 20U;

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

/// Runs the checks where the trail's code was read and at `also`, oldest first, so that one event serves all that
/// follow it.
void run_checks(const Ancestry& ancestry, const Trail& trail, std::vector<CommitNumber> also,
                const std::vector<Check>& checks) {
  also.insert(also.end(), trail.checked.begin(), trail.checked.end());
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

/// Reads the code at the refs that pass, newest version first, which suits the way that git packs their files.
void read_tips(const Ancestry& ancestry, Trail& trail, size_t most_bytes, const Test& test) {
  std::vector<CommitNumber> tips;
  for (size_t ref = ancestry.refs().size(); ref-- > 0;) {
    if (test(ancestry.tip(ref))) tips.push_back(ancestry.tip(ref));
  }
  trail.checked = trail.probe->prepare(tips, most_bytes);
  trail.is_sampled = trail.checked.size() < tips.size();
}

bool any_parent(const Ancestry& ancestry, CommitNumber commit, const Test& test) {
  return std::ranges::any_of(ancestry.graph().parents(commit), test);
}

bool record(Trail& trail, bool is_sure, const Event& event) {
  if (is_sure) trail.presence.add(event);
  return is_sure;
}

/// The commit that a change was made on, if it has one.
std::vector<CommitNumber> base_of(const Ancestry& ancestry, const Trail& part) {
  const std::span<const CommitNumber> parents = ancestry.graph().parents(number_of(ancestry, part));
  return {parents.begin(), parents.begin() + std::min<size_t>(1, parents.size())};
}

/// Whether this is a merge that brings the change into the line of its first parent.
bool merges_in(const Ancestry& ancestry, const Trail& trail, CommitNumber commit) {
  const std::span<const CommitNumber> parents = ancestry.graph().parents(commit);
  return parents.size() > 1 && ancestry.is_covered(commit) && trail.presence.holds(commit) &&
         !trail.presence.holds(parents.front());
}

bool leaves_files_alone(const Ancestry& ancestry, const Trail& trail, CommitNumber merge) {
  return trail.probe->has_same_files(merge, ancestry.graph().parents(merge).front());
}

/// A merge that leaves the files as they were brings no change in, whatever it makes an ancestor.
void stop_at_empty_merges(const Ancestry& ancestry, Trail& trail) {
  for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    if (merges_in(ancestry, trail, commit) && leaves_files_alone(ancestry, trail, commit) &&
        trail.probe->read(commit).lacks_change())
      trail.presence.add({commit, false, Basis::kCode});
  }
}

/// The commit did make its change, so whatever seems to have made it on the way there did not, or was not merged in.
void disown_earlier(const Ancestry& ancestry, Trail& trail) {
  const std::vector<CommitNumber> base = base_of(ancestry, trail);
  while (!base.empty() && trail.presence.holds(base.front())) {
    const CommitNumber wrong = trail.presence.cause(base.front())->commit;
    CommitNumber entry = base.front();
    while (entry != wrong && trail.presence.holds(ancestry.graph().parents(entry).front()))
      entry = ancestry.graph().parents(entry).front();
    if (entry == wrong || trail.presence.cause(entry)->commit == entry) {
      trail.presence.remove_if([&](const Event& event) { return event.commit == entry; });
    } else {
      trail.presence.add({entry, false, Basis::kCode});
    }
  }
}

/// The commits that lead to the fix, to a copy of it or to a merge that applies it. Their branch was going to need it,
/// so it had not lost the flaw.
BitSet before_fix(const Ancestry& ancestry, std::span<const Trail> fix) {
  BitSet commits(ancestry.graph().size());
  for (const Trail& part : fix) {
    commits.add(number_of(ancestry, part));
    for (const Event& event : part.presence.events()) {
      if (event.adds) commits.add(event.commit);
    }
    for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
      if (merges_in(ancestry, part, commit) && !leaves_files_alone(ancestry, part, commit)) commits.add(commit);
    }
  }
  return ancestry.ancestors(std::move(commits));
}

/// Whether only the code, and no message, says that the commit's branch lost a part of the fix.
bool lost_silently(const Trail& part, CommitNumber commit) {
  const Event* cause = part.presence.cause(commit);
  return cause != nullptr && !cause->adds && cause->basis >= Basis::kPatch;
}

/// Whether a commit that takes the fix's code out writes something in its place, and the fix is never made again.
bool may_keep_it_fixed(History& history, const Ancestry& ancestry, const Trail& part, CommitNumber turn) {
  Probe& probe = *part.probe;
  const std::span<const CommitNumber> parents = ancestry.graph().parents(turn);
  if (parents.size() > 1) return false;
  if (probe.read(turn).only_undoes(probe.read(parents.front())) &&
      !probe.may_replace(*history.repository().commit(ancestry.graph().id(turn))))
    return false;
  const BitSet later = ancestry.descendants(turn);
  return std::ranges::none_of(part.checked, [&](CommitNumber tip) {
    return later[tip] && probe.read(tip).shows_change() && probe.read(tip).misfit <= probe.read(turn).misfit;
  });
}

/// Whether the code was there until this commit, or had been fading since it last was.
bool loses_the_code(const Ancestry& ancestry, Probe& probe, CommitNumber commit) {
  const Test has_it = [&](CommitNumber other) { return probe.read(other).has_the_code(); };
  const Test has_traces = [&](CommitNumber other) { return !has_it(other) && !probe.read(other).lacks_the_code(); };
  return any_parent(ancestry, commit, [&](CommitNumber parent) {
    return has_it(parent) ||
           (has_traces(parent) && (!probe.has_a_file(commit) ||
                                   any_parent(ancestry, find_turn(ancestry.graph(), parent, has_traces), has_it)));
  });
}

bool has_any_part(std::span<const Trail> fix, CommitNumber commit) {
  return std::ranges::any_of(fix, [&](const Trail& part) { return part.presence.holds(commit); });
}

}  // namespace

void confirm_flaw(const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix) {
  Probe& probe = *flaw.probe;
  const BitSet& earlier = probe.earlier();
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  BitSet related = ancestry.ancestors(number_of(ancestry, flaw));
  for (CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    if (any_parent(ancestry, commit, [&](CommitNumber parent) { return related[parent]; })) related.add(commit);
  }
  const auto is_open = [&](CommitNumber commit) { return related[commit] && !has_any_part(fix, commit); };

  const auto is_too_old = [&](CommitNumber commit) {
    return ancestry.graph().time(commit) < probe.subject().commit->author_time - kLongBefore;
  };
  flaw.presence.remove_if([&](const Event& event) {
    return event.adds && event.basis >= Basis::kPatch && !earlier[event.commit] && is_too_old(event.commit);
  });
  stop_at_empty_merges(ancestry, flaw);
  disown_earlier(ancestry, flaw);

  const Check gained{
      [&](CommitNumber commit) {
        return is_open(commit) && !flaw.presence.holds(commit) && !earlier[commit] && probe.read(commit).shows_change();
      },
      [&](CommitNumber turn) {
        const bool had_it =
            any_parent(ancestry, turn, [&](CommitNumber parent) { return probe.read(parent).has_change(); });
        return record(flaw, !had_it && !is_too_old(turn), {turn, true, Basis::kCode});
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
  read_tips(ancestry, flaw, kBytesForFlaw, [&](CommitNumber tip) {
    return is_open(tip) && !(flaw.presence.holds(tip) ? leads_to_fix : earlier)[tip];
  });
  const std::vector<CommitNumber> base = base_of(ancestry, fix.front());
  run_checks(ancestry, flaw, base, {gained, lost});

  // The fix was needed, so whatever seemed to undo the flaw on the way to it did not.
  if (!base.empty() && !flaw.presence.holds(base.front())) {
    const BitSet before = ancestry.ancestors(base.front());
    flaw.presence.remove_if([&](const Event& event) { return !event.adds && before[event.commit]; });
  }
}

void confirm_fix(History& history, const Ancestry& ancestry, Trail& part, const BitSet& flawed) {
  Probe& probe = *part.probe;
  const std::vector<CommitNumber> base = base_of(ancestry, part);
  const BitSet& earlier = probe.earlier();
  stop_at_empty_merges(ancestry, part);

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
                     const bool had_it = any_parent(ancestry, turn, [&](CommitNumber parent) {
                       return probe.read(parent).has_change() && probe.differs_at_sites(turn, parent);
                     });
                     const bool is_sure =
                         had_it && (earlier[turn] || !may_keep_it_fixed(history, ancestry, part, turn));
                     if (had_it && !is_sure) part.replacements.push_back(turn);
                     return record(part, is_sure, {turn, false, Basis::kCode});
                   }};
  read_tips(ancestry, part, kBytesForFix, [&](CommitNumber tip) { return flawed[tip]; });
  run_checks(ancestry, part, base, {gained, lost});
  disown_earlier(ancestry, part);
}

bool confirm_flawed_code(History& history, const Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix) {
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  BitSet traced(ancestry.graph().size());  // The lineage knows where these keep the code.
  for (const Trail& part : fix) traced.add(ancestry.ancestors(number_of(ancestry, part)));
  bool moved = false;
  const Check removed{
      [&](CommitNumber commit) {
        return flaw.presence.holds(commit) && !traced[commit] && !has_any_part(fix, commit) &&
               std::ranges::all_of(fix, [&](const Trail& part) {
                 const Reading reading = part.probe->read(commit);
                 return lost_silently(part, commit) ? !reading.is_as_before() : reading.lacks_the_code();
               });
      },
      [&](CommitNumber turn) {
        const CommitPtr commit = history.repository().commit(ancestry.graph().id(turn));
        bool had_it = false;
        bool kept_it = false;
        for (const Trail& part : fix) {
          if (!loses_the_code(ancestry, *part.probe, turn)) continue;
          had_it = true;
          kept_it |= part.probe->read(turn).lacks_the_code() && part.probe->follow_move(*commit);
        }
        moved |= kept_it;
        return record(flaw, had_it && !kept_it && !leads_to_fix[turn], {turn, false, Basis::kRemoval}) || kept_it;
      }};
  run_checks(ancestry, fix.front(), {}, {removed});
  return moved;
}

}  // namespace tracevic
