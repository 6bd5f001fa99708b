#include "releases/confirm.h"

#include <algorithm>

#include "releases/merges.h"

namespace tracevic::releases {
namespace {

// Code that is this much older than an inducing commit only happens to look like what it wrote.
constexpr int64_t kLongBefore = int64_t{365} * 86400;
// How much text is read at the refs. An inducing commit gets less, since each runner-up is one too.
constexpr size_t kBytesForFix = 32U << 20U;
constexpr size_t kBytesForFlaw = 8U << 20U;

/// Whether a commit that takes the fix's code out writes something in its place, and the fix is never made again.
bool may_keep_it_fixed(history::History& history, const history::Ancestry& ancestry, const Trail& part,
                       history::CommitNumber turn) {
  Probe& probe = *part.probe;
  const std::span<const history::CommitNumber> parents = ancestry.graph().parents(turn);
  const auto has_its_text = [&](history::CommitNumber parent) {
    return probe.read(turn).has_no_text_beyond(probe.read(parent));
  };
  if (std::ranges::any_of(parents, has_its_text) &&
      (parents.size() > 1 || !probe.may_replace(*history.repository().commit(ancestry.graph().id(turn)))))
    return false;
  const BitSet later = ancestry.descendants(turn);
  return std::ranges::none_of(part.checked, [&](history::CommitNumber tip) {
    return later[tip] && probe.read(tip).shows_change() && probe.read(tip).misfit <= probe.read(turn).misfit;
  });
}

}  // namespace

void confirm_flaw(const history::Ancestry& ancestry, Trail& flaw, std::span<const Trail> fix) {
  Probe& probe = *flaw.probe;
  const BitSet& earlier = probe.earlier();
  const BitSet leads_to_fix = before_fix(ancestry, fix);
  BitSet related = ancestry.ancestors(number_of(ancestry, flaw));
  for (history::CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    if (any_parent(ancestry, commit, [&](history::CommitNumber parent) { return related[parent]; }))
      related.add(commit);
  }
  const auto is_open = [&](history::CommitNumber commit) { return related[commit] && !has_any_part(fix, commit); };

  const auto is_too_old = [&](history::CommitNumber commit) {
    return ancestry.graph().time(commit) < probe.subject().commit->author_time - kLongBefore;
  };
  flaw.presence.remove_if([&](const Event& event) {
    return event.adds && event.basis >= Basis::kPatch && !earlier[event.commit] && is_too_old(event.commit);
  });
  stop_at_empty_merges(ancestry, flaw);
  disown_earlier(ancestry, flaw);

  const Check gained{
      [&](history::CommitNumber commit) {
        return is_open(commit) && !flaw.presence.holds(commit) && !earlier[commit] && probe.read(commit).shows_change();
      },
      [&](history::CommitNumber turn) {
        const bool had_it =
            any_parent(ancestry, turn, [&](history::CommitNumber parent) { return probe.read(parent).has_change(); });
        return record(flaw, !had_it && !is_too_old(turn), {turn, true, Basis::kCode});
      }};
  const Check lost{[&](history::CommitNumber commit) {
                     return is_open(commit) && flaw.presence.holds(commit) && !leads_to_fix[commit] &&
                            probe.read(commit).is_as_before();
                   },
                   [&](history::CommitNumber turn) {
                     const bool had_it = any_parent(
                         ancestry, turn, [&](history::CommitNumber parent) { return probe.read(parent).has_change(); });
                     return record(flaw, had_it, {turn, false, Basis::kCode});
                   }};
  read_tips(ancestry, flaw, kBytesForFlaw, [&](history::CommitNumber tip) {
    return is_open(tip) && !(flaw.presence.holds(tip) ? leads_to_fix : earlier)[tip];
  });
  const std::vector<history::CommitNumber> base = base_of(ancestry, fix.front());
  run_checks(ancestry, flaw, base, {gained, lost});

  // The fix was needed, so whatever seemed to undo the flaw on the way to it did not.
  if (!base.empty() && !flaw.presence.holds(base.front())) {
    const BitSet before = ancestry.ancestors(base.front());
    flaw.presence.remove_if([&](const Event& event) { return !event.adds && before[event.commit]; });
  }
}

void confirm_fix(history::History& history, const history::Ancestry& ancestry, Trail& part, const BitSet& flawed) {
  Probe& probe = *part.probe;
  const std::vector<history::CommitNumber> base = base_of(ancestry, part);
  const BitSet& earlier = probe.earlier();
  stop_at_empty_merges(ancestry, part);

  const Check gained{
      [&](history::CommitNumber commit) {
        return flawed[commit] && !part.presence.holds(commit) && probe.read(commit).has_change();
      },
      [&](history::CommitNumber turn) {
        const bool turns =
            any_parent(ancestry, turn, [&](history::CommitNumber parent) { return probe.read(parent).is_as_before(); });
        const bool had_it =
            any_parent(ancestry, turn, [&](history::CommitNumber parent) { return probe.read(parent).has_change(); });
        const Reading reading = probe.read(turn);
        const bool is_sure =
            turns || (!earlier[turn] && (had_it ? reading.fit >= Reading::kCloseFit : reading.shows_change()));
        return record(part, is_sure, {turn, true, Basis::kCode});
      }};
  const Check lost{[&](history::CommitNumber commit) {
                     return flawed[commit] && part.presence.holds(commit) && probe.read(commit).is_as_before();
                   },
                   [&](history::CommitNumber turn) {
                     const bool had_it = any_parent(ancestry, turn, [&](history::CommitNumber parent) {
                       return probe.read(parent).has_change() && probe.differs_at_sites(turn, parent);
                     });
                     const bool is_sure =
                         had_it && (earlier[turn] || !may_keep_it_fixed(history, ancestry, part, turn));
                     if (had_it && !is_sure) part.replacements.push_back(turn);
                     return record(part, is_sure, {turn, false, Basis::kCode});
                   }};
  read_tips(ancestry, part, kBytesForFix, [&](history::CommitNumber tip) { return flawed[tip]; });
  run_checks(ancestry, part, base, {gained, lost});
  disown_earlier(ancestry, part);
}

void excuse_needless_parts(const history::Ancestry& ancestry, std::span<Trail> fix) {
  if (fix.size() == 1) return;
  for (Trail& part : fix) {
    const BitSet will_take_it = before_fix(ancestry, {&part, 1});
    const bool is_readable = part.probe->read(number_of(ancestry, part)).has_change();
    for (const Trail& other : fix) {
      for (const Event& event : other.presence.events()) {
        if (is_readable && event.adds && !will_take_it[event.commit] && !part.presence.ever_held(event.commit) &&
            !part.probe->read(event.commit).lacks_change())
          part.presence.add({event.commit, true, Basis::kCode});
      }
    }
  }
}

}  // namespace tracevic::releases
