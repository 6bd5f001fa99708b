#include "releases/judge.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

namespace tracevic::releases {
namespace {

using history::CommitNumber;
using Repair = Judge::Repair;

// Code that is this much older than an inducing commit only happens to look like what it wrote.
constexpr int64_t kLongBefore = int64_t{365} * 86400;
// A commit that adds less than this share of what it takes out has not written the flaw again in other words.
constexpr float kMostAddedShare = 0.5F;

// The weight of about three lines of code. A commit that changes more is a rework, and no plain revert.
constexpr float kRework = 20;
constexpr float kCloseFit = 0.85F, kExactFit = 0.97F;

Status status_of(const std::vector<Repair>& repairs, const std::vector<State>& states, bool has_all_parts) {
  const auto any = [&](Repair repair, std::optional<State> state = {}) {
    for (size_t site = 0; site < repairs.size(); ++site) {
      if (repairs[site] == repair && state.value_or(states[site]) == states[site]) return true;
    }
    return false;
  };
  if (repairs.empty()) return has_all_parts ? Status::kFixed : Status::kAffected;
  if (any(Repair::kOpen, State::kVulnerable)) return Status::kAffected;
  // With no sign of a repair at any site, history has the word, in whatever form the code is.
  if (any(Repair::kOpen) && !any(Repair::kFixed) && !any(Repair::kRemoved) && !any(Repair::kUnknown))
    return Status::kAffected;
  return any(Repair::kUnknown) || any(Repair::kOpen, State::kUnknown) || any(Repair::kOpen, State::kReworded)
             ? Status::kUnknown
             : Status::kFixed;
}

}  // namespace

void Spread::record(const Event& event) {
  in_force_[event.commit] = static_cast<int32_t>(events_.size());
  events_.push_back(event);
}

Judge::Judge(history::History& history, const history::Ancestry& ancestry, const change::Fix& fix,
             const flaw::Flaw& flaw)
    : history_(history),
      ancestry_(ancestry),
      flaw_(flaw),
      code_(history, ancestry, flaw),
      finder_(history, ancestry, code_),
      before_fix_(ancestry.graph().size()),
      after_fix_(ancestry.graph().size()),
      turns_(ancestry.graph().size()),
      elsewhere_(ancestry.graph().size()) {
  const history::CommitGraph& graph = ancestry.graph();
  std::vector<CommitNumber> points;
  std::set<std::string_view> site_paths;
  for (const flaw::Site& site : flaw.sites) site_paths.insert(site.path);
  std::vector<history::DeltaKey> undone;
  std::set<std::pair<const change::Part*, std::string_view>> changed;
  for (const change::Part& part : fix.parts) {
    for (const git::Change& file : part.changes->files) {
      if (!site_paths.contains(file.path)) continue;
      undone.emplace_back(file.after, file.before, file.path);
      changed.emplace(&part, file.path);
    }
    if (part.is_committed())
      after_fix_.add(ancestry.descendants(points.emplace_back(ancestry.number(part.commit->id))));
    if (part.base())
      before_fix_.add(before_base_[part.base()] =
                          code_.leading_to({points.emplace_back(ancestry.number(part.base()))}));
  }
  undoing_.add(history.deltas(undone));
  std::map<git::ObjectId, BitSet> after_base;
  for (const flaw::Site& site : flaw.sites) {
    if (!after_base.contains(site.base))
      after_base.emplace(site.base, ancestry.descendants(ancestry.number(site.base)));
    const BitSet& later = after_base.at(site.base);
    std::vector<size_t>& parts = parts_at_.emplace_back();
    for (size_t i = 0; i < fix.parts.size(); ++i) {
      const change::Part& part = fix.parts[i];
      const bool starts_it = part.base() == site.base;
      if (changed.contains({&part, site.path}) && part.base() &&
          (starts_it || (later[ancestry.number(part.base())] && after_fix_[ancestry.number(part.base())])))
        parts.push_back(i);
    }
  }
  // A release on the way to the fix has the flaw unless its code is seen to be fixed, so few of those need be read.
  std::vector<CommitNumber> on_the_way;
  for (size_t ref = 0; ref < ancestry.refs().size(); ++ref)
    (before_fix_[ancestry.tip(ref)] ? on_the_way : points).push_back(ancestry.tip(ref));
  ancestry.sort(on_the_way);
  for (size_t back = 1; back <= on_the_way.size(); back *= 2) points.push_back(on_the_way[on_the_way.size() - back]);
  // The first reading finds the files that the code moved to, in which copies of the fix are then looked for.
  code_.map(points);
  std::vector<std::vector<Event>> proposed;
  for (const change::Part& part : fix.parts) {
    BitSet later = part.is_committed() ? ancestry.descendants(ancestry.number(part.commit->id)) : BitSet(graph.size());
    for (const Event& event : proposed.emplace_back(finder_.find(part, later))) {
      points.push_back(event.commit);
      std::ranges::copy(graph.parents(event.commit), std::back_inserter(points));
    }
  }
  for (size_t known = 0; std::exchange(known, points.size()) < points.size();) {
    code_.map(points);
    std::erase_if(on_the_way, [&](CommitNumber tip) {
      const std::vector<State>& states = code_.states(tip);
      if (std::ranges::count(states, State::kFixed) < std::ssize(states)) return false;
      points.push_back(tip);
      return true;
    });
  }
  for (std::vector<Event>& events : proposed) {
    std::erase_if(events, [&](const Event& event) {
      return event.basis != Basis::kOriginal && !finder_.changes_code(event.commit);
    });
    parts_.push_back(spread(std::move(events), [](CommitNumber) { return true; }));
  }
  judge_repairs();
}

/// A merge has a change if any parent has, unless its files are one parent's alone. It is then as that parent is, if
/// that has the change or `was_left_out` agrees.
Spread Judge::spread(std::vector<Event> events, const std::function<bool(CommitNumber)>& was_left_out) const {
  const history::CommitGraph& graph = ancestry_.graph();
  std::ranges::stable_sort(events, {}, &Event::commit);
  Spread result(graph.size());
  auto next = events.begin();
  for (CommitNumber commit = events.empty() ? graph.size() : next->commit; commit < graph.size(); ++commit) {
    const std::span<const CommitNumber> parents = graph.parents(commit);
    const auto holder = std::ranges::find_if(parents, [&](CommitNumber parent) { return result.holds(parent); });
    if (!parents.empty()) result.inherit(commit, holder == parents.end() ? parents.front() : *holder);
    for (const CommitNumber parent : holder == parents.end() ? parents.first(0) : parents) {
      if (!result.holds(parent) && code_.has_same_files(commit, parent) && !code_.has_same_files(commit, *holder) &&
          was_left_out(commit))
        result.inherit(commit, parent);
    }
    // A look-alike adds nothing to a branch that has the change, and must not take the change along when it is
    // reverted.
    for (; next != events.end() && next->commit == commit; ++next) {
      if (next->adds != result.holds(commit) || next->basis == Basis::kOriginal) result.record(*next);
    }
  }
  return result;
}

void Judge::judge_repairs() {
  const history::CommitGraph& graph = ancestry_.graph();
  const auto arriving = [&](CommitNumber commit) {
    const Event* found = nullptr;
    for (const Spread& part : graph.parents(commit).empty() ? std::span<const Spread>() : parts_) {
      const Event* event = part.cause(commit);
      const bool is_the_fix = event != nullptr && event->commit == commit && event->basis == Basis::kOriginal;
      if (is_the_fix) return event;
      if (part.holds(commit) != part.holds(graph.parents(commit).front())) found = event;
    }
    return found;
  };
  std::vector<CommitNumber> takers;
  for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
    if (const Event* event = arriving(commit); event != nullptr && event->adds)
      takers.push_back(graph.parents(commit).front());
  }
  const BitSet needing = code_.leading_to(takers);

  outcomes_.resize(graph.size());
  for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
    const std::span<const CommitNumber> parents = graph.parents(commit);
    const std::vector<State>& states = code_.states(commit);
    const Proposal proposal{arriving(commit), needing[commit]};
    const bool has_all_parts = std::ranges::all_of(parts_, [&](const Spread& part) { return part.holds(commit); });
    if (!parents.empty() && (!ancestry_.is_covered(commit) ||
                             (&states == &code_.states(parents[0]) && proposal.event == nullptr && !states.empty()))) {
      outcomes_[commit] = outcomes_[parents[0]];
    } else {
      Outcome outcome{std::vector<Repair>(states.size())};
      for (size_t site = 0; site < states.size(); ++site) outcome.repairs[site] = repair_after(commit, site, proposal);
      outcome.status = status_of(outcome.repairs, states, has_all_parts);
      // On the way to a later part of the fix, code that is not recognised may be an older form of its site.
      if (before_fix_[commit] && std::ranges::count(outcome.repairs, Repair::kOpen) > 0)
        outcome.status = Status::kAffected;
      outcomes_[commit] = &*distinct_.insert(std::move(outcome)).first;
    }

    const Status status = status_if_flawed(commit);
    const auto same = std::ranges::find(parents, status, [&](CommitNumber parent) { return status_if_flawed(parent); });
    const auto is_fixed = [&](CommitNumber parent) { return status_if_flawed(parent) == Status::kFixed; };
    const bool leaves_fix_out = same != parents.end() && status == Status::kAffected &&
                                turns_.cause(*same) == nullptr && std::ranges::any_of(parents, is_fixed);
    if (same != parents.end() && !leaves_fix_out) {
      turns_.inherit(commit, *same);
    } else if (!parents.empty() || status != Status::kAffected) {
      const bool adds = status != Status::kAffected;
      const bool is_removal = status == Status::kFixed && std::ranges::count(repairs(commit), Repair::kRemoved) > 0 &&
                              std::ranges::count(states, State::kFixed) == 0;
      const bool is_proposed =
          proposal.event != nullptr && proposal.event->adds == adds && proposal.event->commit == commit;
      turns_.record({commit, adds, is_proposed ? proposal.event->basis : is_removal ? Basis::kRemoval : Basis::kCode});
    }

    if (!code_.is_unrelated(commit)) continue;
    const auto holder = std::ranges::find_if(parents, [&](CommitNumber parent) { return elsewhere_.holds(parent); });
    if (holder != parents.end()) {
      elsewhere_.inherit(commit, *holder);
    } else if (std::ranges::any_of(states, [](State state) { return state != State::kAbsent; })) {
      elsewhere_.record({commit, true, Basis::kCode});
    }
  }
}

Repair Judge::repair_after(CommitNumber commit, size_t site, const Proposal& proposal) {
  const std::span<const CommitNumber> parents = ancestry_.graph().parents(commit);
  const auto state_in = [&](CommitNumber other) { return code_.states(other)[site]; };
  const State now = state_in(commit);
  const State before = parents.empty() ? State::kAbsent : state_in(parents.front());
  const Repair was = parents.empty() ? Repair::kOpen : repairs(parents.front())[site];
  const bool is_on_the_way = before_base_.at(flaw_.sites[site].base)[commit];
  const Event* event = proposal.event;
  const bool is_own = event != nullptr && event->commit == commit;
  // A site that several parts of the fix change in turn needs them all.
  const auto holds = [&](size_t part) { return parts_[part].holds(commit); };
  const bool takes_fix = event != nullptr && event->adds && std::ranges::all_of(parts_at_[site], holds);
  const bool loses_fix =
      event != nullptr && !event->adds && (event->basis != Basis::kSimilarity || !does_much_else(event->commit));
  if (is_own && event->basis == Basis::kOriginal && !is_on_the_way) {
    const bool is_alternative = std::ranges::none_of(parts_at_[site], holds);  // The same fix on another branch.
    if ((takes_fix && now != State::kVulnerable) || ((takes_fix || is_alternative) && changes_site(commit, site)))
      return Repair::kFixed;
  }

  // Of several parents in the same state, a merge follows the one whose code it took.
  auto same = std::ranges::find(parents, now, state_in);
  for (auto other = same; other != parents.end(); ++other) {
    if (state_in(*other) == now && repairs(*other)[site] != repairs(*same)[site] && !is_same_at(site, commit, *same) &&
        is_same_at(site, commit, *other))
      same = other;
  }
  // The fix was needed, so whatever the code looked like on the way to it, the flaw had not ended for good.
  if (is_on_the_way) {
    if (same != parents.end() && now == State::kFixed) return repairs(*same)[site];
    return now == State::kFixed && before != State::kAbsent && code_.read(site, commit).finding.fit >= kExactFit
               ? Repair::kEarly
               : Repair::kOpen;
  }
  if (same != parents.end() && (event == nullptr || same != parents.begin())) return repairs(*same)[site];
  if (now == State::kFixed) return takes_fix || before != State::kFixed ? Repair::kFixed : was;

  if (takes_fix && was != Repair::kFixed) {
    // A backport may have adapted the repair, or may have another remedy, but only if it changes this code.
    const bool is_adapted = event->is_claimed && (now == State::kAbsent || changes_site(commit, site));
    if (now == State::kVulnerable) return is_adapted && is_own && before == now ? Repair::kUnknown : Repair::kOpen;
    return is_adapted && now != State::kUnknown ? Repair::kFixed : Repair::kUnknown;
  }
  if (loses_fix && (now == State::kAbsent ? before == now : changes_site(commit, site))) return Repair::kOpen;
  if (now == before) return was;

  const bool was_open = was == Repair::kOpen || was == Repair::kEarly;
  if (now == State::kVulnerable) {
    if (was_open || was == Repair::kRemoved) return Repair::kOpen;
    // A larger rework that drops the repair may have made it needless, or moved it.
    if (moves_repair(commit, site)) return Repair::kUnknown;
    const flaw::Finding found = code_.read(site, commit).finding;
    if (code_.vulnerable_share(commit) == 1 && found.fit >= kExactFit) return Repair::kOpen;
    const bool is_undone = !after_fix_[commit] || (before == State::kFixed && found.fit >= kCloseFit);
    return is_undone && !does_much_else(commit) ? Repair::kOpen : Repair::kUnknown;
  }
  if (was_open && (proposal.is_needed || (before != State::kVulnerable && now != State::kAbsent)) &&
      !code_.is_unrelated(commit))
    return Repair::kOpen;
  if (now == State::kAbsent) {
    if (was == Repair::kFixed) return was;
    return after_fix_[commit] || only_deletes(commit) ? Repair::kRemoved : Repair::kUnknown;
  }
  // What was fixed stays so through rewording, and when its code is gone and a distant likeness turns up.
  const bool is_likeness = before == State::kAbsent && code_.read(site, commit).finding.fit < kCloseFit;
  return !was_open && was != Repair::kUnknown && (is_likeness || (was == Repair::kFixed && now == State::kReworded))
             ? was
             : Repair::kUnknown;
}

/// Whether the commit changes the function that the site is in.
bool Judge::changes_site(CommitNumber commit, size_t site) {
  return !is_same_at(site, commit, ancestry_.graph().parents(commit).front());
}

bool Judge::is_same_at(size_t site, CommitNumber a, CommitNumber b) {
  return code_.read(site, a).finding.digest == code_.read(site, b).finding.digest;
}

std::vector<history::DeltaPtr> Judge::code_deltas(CommitNumber commit) {
  std::vector<history::DeltaKey> keys;
  const history::ChangesPtr changes = history_.changes(*history_.repository().commit(ancestry_.graph().id(commit)));
  for (const git::Change& file : changes->files) {
    if (lang::kind_of(file.path) == lang::FileKind::kSource || code_.has_path(file.path)) keys.emplace_back(file);
  }
  // What a huge commit did is not worth reading; the callers then assume the worse.
  return keys.size() > change::kMostComparedFiles ? std::vector<history::DeltaPtr>() : history_.deltas(keys);
}

bool Judge::moves_repair(CommitNumber commit, size_t site) {
  for (const history::DeltaPtr& delta : code_deltas(commit)) {
    for (int hunk = 0; hunk < delta->hunks().size(); ++hunk) {
      if (flaw::resembles_repair(flaw_.sites[site], change::NetChange(*delta, hunk).gained)) return true;
    }
  }
  return false;
}

/// Whether the commit changes much beside what it undoes of the fix.
bool Judge::does_much_else(CommitNumber commit) {
  const std::vector<history::DeltaPtr> deltas = code_deltas(commit);
  change::Patch patch;
  patch.add(deltas);
  return deltas.empty() || patch.weight() - patch.share_of(undoing_) * undoing_.weight() > kRework;
}

bool Judge::only_deletes(CommitNumber commit) {
  change::Patch patch;
  patch.add(code_deltas(commit));
  return patch.gained_weight() < kMostAddedShare * patch.lost_weight();
}

std::vector<size_t> Judge::sites_made_vulnerable(CommitNumber commit) const {
  std::vector<size_t> sites;
  const std::span<const CommitNumber> parents = ancestry_.graph().parents(commit);
  if (!parents.empty() && &code_.states(commit) == &code_.states(parents.front())) return sites;
  for (size_t site = 0; site < flaw_.sites.size(); ++site) {
    const auto is_vulnerable = [&](CommitNumber other) { return code_.states(other)[site] == State::kVulnerable; };
    if (is_vulnerable(commit) && std::ranges::none_of(parents, is_vulnerable)) sites.push_back(site);
  }
  return sites;
}

std::vector<std::pair<CommitNumber, const flaw::Site*>> Judge::onsets() const {
  std::vector<std::pair<CommitNumber, const flaw::Site*>> found;
  for (CommitNumber commit = 0; commit < ancestry_.graph().size(); ++commit) {
    if (!before_fix_[commit]) continue;
    for (const size_t site : sites_made_vulnerable(commit)) found.emplace_back(commit, &flaw_.sites[site]);
  }
  std::ranges::stable_sort(found,
                           [&](const auto& a, const auto& b) { return ancestry_.comes_before(a.first, b.first); });
  return found;
}

std::vector<CommitNumber> Judge::repaired_bases() const {
  std::vector<CommitNumber> bases;
  for (const Event& turn : turns_.events()) {
    const std::span<const CommitNumber> parents = ancestry_.graph().parents(turn.commit);
    if (turn.adds && turn.basis > Basis::kOriginal && turn.basis < Basis::kCode && !before_fix_[turn.commit] &&
        !code_.is_unrelated(turn.commit) && std::ranges::count(code_.states(parents.front()), State::kVulnerable) > 0)
      bases.push_back(parents.front());
  }
  ancestry_.sort(bases);
  return bases;
}

std::vector<Event> Judge::copies_of(const git::CommitPtr& inducing) {
  const history::CommitGraph& graph = ancestry_.graph();
  const CommitNumber number = ancestry_.number(inducing->id);
  // No commit between the flaw and the fix ended the flaw, and after the fix the code decides.
  BitSet settled = ancestry_.descendants(number);
  BitSet aside = settled;
  aside.remove(before_fix_);
  settled.remove(aside);
  settled.add(after_fix_);
  std::vector<Event> events = finder_.find({inducing, history_.changes(*inducing)}, settled);

  const auto state_at = [&](CommitNumber commit, size_t site) { return code_.read(site, commit).state(); };
  std::vector<size_t> turned;  // The sites whose code shows this commit's work.
  for (size_t site = 0; site < flaw_.sites.size(); ++site) {
    if (state_at(number, site) == State::kVulnerable &&
        (inducing->parents.empty() || state_at(graph.parents(number).front(), site) != State::kVulnerable))
      turned.push_back(site);
  }
  const auto shows = [&](CommitNumber commit, State state) {
    return std::ranges::any_of(turned, [&](size_t site) { return state_at(commit, site) == state; });
  };
  const auto is_too_old = [&](CommitNumber commit) { return graph.time(commit) < inducing->author_time - kLongBefore; };
  std::erase_if(events, [&](const Event& event) {
    if (event.basis == Basis::kOriginal) return false;
    if (!event.adds)
      return settled[event.commit] || shows(event.commit, State::kVulnerable) ||
             (turned.empty() && event.basis == Basis::kSimilarity);
    // An alike patch is a copy only if it leaves the code as the inducing commit did.
    return event.basis >= Basis::kPatch && !turned.empty() && !shows(event.commit, State::kVulnerable);
  });

  // Where the code turns in the same way on another branch, the flaw was copied there, as by a squash.
  const BitSet earlier =
      inducing->parents.empty() ? BitSet(graph.size()) : code_.leading_to({graph.parents(number).front()});
  for (CommitNumber commit = 0; commit < graph.size() && !turned.empty(); ++commit) {
    const std::vector<size_t> sites =
        earlier[commit] || code_.is_unrelated(commit) ? std::vector<size_t>() : sites_made_vulnerable(commit);
    if (std::ranges::find_first_of(sites, turned) != sites.end() && !is_too_old(commit))
      events.push_back({commit, true, Basis::kCode});
  }
  return events;
}

const Spread& Judge::flawed_by(const git::CommitPtr& inducing) {
  if (const auto known = flawed_.find(inducing->id); known != flawed_.end()) return known->second;
  const history::CommitGraph& graph = ancestry_.graph();
  const CommitNumber number = ancestry_.number(inducing->id);
  const bool changes_sites =
      graph.parents(number).empty() || !code_.has_same_files(number, graph.parents(number).front());
  const auto was_left_out = [&](CommitNumber merge) {
    return changes_sites && !before_fix_[merge] && std::ranges::count(code_.states(merge), State::kVulnerable) == 0;
  };
  std::vector<Event> events = copies_of(inducing);
  if (inducing->parents.size() > 1) {
    // The commits in a merge that changed the flawed functions may have been released or copied on their own.
    const BitSet brought = ancestry_.brought_by(number);
    for (const auto& [commit, changes] : code_.edits()) {
      const auto is_changed = [&, edit = commit](size_t site) { return changes_site(edit, site); };
      if (brought[commit] && !graph.parents(commit).empty() &&
          std::ranges::any_of(std::views::iota(size_t{0}, flaw_.sites.size()), is_changed))
        std::ranges::copy(copies_of(history_.repository().commit(graph.id(commit))), std::back_inserter(events));
    }
  }
  return flawed_.emplace(inducing->id, spread(std::move(events), was_left_out)).first->second;
}

}  // namespace tracevic::releases
