#include "releases/removal.h"

#include <algorithm>

#include "releases/merges.h"

namespace tracevic::releases {
namespace {

/// Whether only the code, and no message, says that the commit's branch lost a part of the fix.
bool lost_silently(const Trail& part, history::CommitNumber commit) {
  const Event* cause = part.presence.cause(commit);
  return cause != nullptr && !cause->adds && cause->basis >= Basis::kPatch;
}

/// Whether the code was there until this commit, or had been fading since it last was.
bool loses_the_code(const history::Ancestry& ancestry, Probe& probe, history::CommitNumber commit) {
  const Test has_it = [&](history::CommitNumber other) { return probe.read(other).has_the_code(); };
  const Test has_traces = [&](history::CommitNumber other) {
    return !has_it(other) && !probe.read(other).lacks_the_code();
  };
  return any_parent(ancestry, commit, [&](history::CommitNumber parent) {
    return has_it(parent) ||
           (has_traces(parent) && (!probe.has_a_file(commit) ||
                                   any_parent(ancestry, find_turn(ancestry.graph(), parent, has_traces), has_it)));
  });
}

}  // namespace

bool follow_moves(history::History& history, const history::Ancestry& ancestry, const Trail& part) {
  Probe& probe = *part.probe;
  const BitSet traced = ancestry.ancestors(number_of(ancestry, part));
  bool moved = false;
  const Test follow = [&](history::CommitNumber turn) {
    moved |= !traced[turn] && probe.follow_move(*history.repository().commit(ancestry.graph().id(turn)));
    return false;
  };
  run_checks(
      ancestry, part, {},
      {{[&](history::CommitNumber commit) { return !traced[commit] && !probe.read(commit).is_intact(); }, follow}});
  // What seems to make the change may only have left a look-alike behind.
  for (const Event& event : part.presence.events()) {
    if (event.basis == Basis::kCode && ancestry.graph().parents(event.commit).size() == 1) follow(event.commit);
  }
  return moved;
}

bool confirm_flawed_code(history::History& history, const history::Ancestry& ancestry, Trail& flaw,
                         std::span<const Trail> fix) {
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  BitSet traced(ancestry.graph().size());  // The lineage knows where these keep the code.
  for (const Trail& part : fix) traced.add(ancestry.ancestors(number_of(ancestry, part)));
  bool moved = false;
  const Check removed{
      [&](history::CommitNumber commit) {
        return flaw.presence.holds(commit) && !traced[commit] && !has_any_part(fix, commit) &&
               std::ranges::all_of(fix, [&](const Trail& part) {
                 const Reading reading = part.probe->read(commit);
                 return lost_silently(part, commit) ? !reading.is_as_before() : reading.lacks_the_code();
               });
      },
      [&](history::CommitNumber turn) {
        const git::CommitPtr commit = history.repository().commit(ancestry.graph().id(turn));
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

}  // namespace tracevic::releases
