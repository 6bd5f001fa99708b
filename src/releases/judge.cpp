#include "releases/judge.h"

#include <algorithm>

#include "releases/backports.h"

namespace tracevic {
namespace {

constexpr int kMostMoves = 4;

}  // namespace

Judge::Judge(History& history, const Ancestry& ancestry, const std::vector<CommitPtr>& fix)
    : history_(history), ancestry_(ancestry), atlas_(history, ancestry), lineage_(history, ancestry, atlas_, fix) {
  for (const Subject& part : lineage_.fix())
    fix_.push_back(start_trail(probes_.emplace_back(history, ancestry, atlas_, part)));
}

Trail Judge::start_trail(Probe& probe) {
  return {&probe, find_forms(history_, ancestry_, atlas_, probe)};
}

const Trail& Judge::flaw_of(const CommitPtr& commit) {
  if (!flaws_.contains(commit->id))
    flaws_.emplace(commit->id,
                   start_trail(probes_.emplace_back(history_, ancestry_, atlas_, lineage_.inducing(commit))));
  return flaws_.at(commit->id);
}

Judgement Judge::weigh(const std::vector<CommitPtr>& inducing) {
  Judgement judgement{.fix = fix_};
  for (const CommitPtr& commit : inducing) judgement.flaws.push_back(flaw_of(commit));
  // Where the inducing commit took code out and the fix puts it back, that code's first arrival looks like the fix.
  const auto predates_flaw = [&](const Event& event) {
    return event.basis >= Basis::kPatch && std::ranges::none_of(judgement.flaws, [&](const Trail& flaw) {
             return flaw.presence.ever_held(event.commit);
           });
  };
  for (Trail& part : judgement.fix) part.presence.remove_if(predates_flaw);

  BitSet flawed(ancestry_.graph().size());
  for (Trail& flaw : judgement.flaws) {
    confirm_flaw(ancestry_, flaw, judgement.fix);
    flawed.add(flaw.presence.commits());
  }
  for (Trail& part : judgement.fix) confirm_fix(history_, ancestry_, part, flawed);
  return judgement;
}

const Judgement& Judge::judge(const std::vector<CommitPtr>& inducing) {
  std::vector<ObjectId> ids(inducing.size());
  std::ranges::transform(inducing, ids.begin(), &Commit::id);
  const auto [place, is_new] = judgements_.try_emplace(std::move(ids));
  Judgement& judgement = place->second;
  if (!is_new) return judgement;
  for (int moves = 0;; ++moves) {
    judgement = weigh(inducing);
    bool moved = false;
    for (Trail& flaw : judgement.flaws) moved |= confirm_flawed_code(history_, ancestry_, flaw, judgement.fix);
    if (!moved || moves == kMostMoves) break;
    for (Trail& part : fix_) part = start_trail(*part.probe);
  }

  conclude(judgement);
  return judgement;
}

void Judge::conclude(Judgement& judgement) const {
  judgement.affected = BitSet(ancestry_.graph().size());
  for (const Trail& flaw : judgement.flaws) {
    for (const Trail& part : judgement.fix) {
      BitSet open = flaw.presence.commits();
      open.remove(part.presence.commits());
      judgement.affected.add(open);
    }
  }
  for (const Trail& part : judgement.fix) {
    for (const Event& event : part.presence.events()) {
      const std::span<const CommitNumber> parents = ancestry_.graph().parents(event.commit);
      if (!event.adds || event.basis == Basis::kOriginal || parents.empty()) continue;
      if (std::ranges::any_of(judgement.flaws,
                              [&](const Trail& flaw) { return flaw.presence.ever_held(parents.front()); }))
        continue;
      if (const Reading base = part.probe->read(parents.front()); base.has_the_code() && base.lacks_change())
        judgement.unexplained.push_back(event.commit);
    }
  }
}

}  // namespace tracevic
