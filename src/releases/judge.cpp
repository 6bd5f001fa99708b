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

Judgement Judge::weigh(const std::vector<Probe*>& flaws) {
  Judgement judgement{.fix = fix_};
  for (Probe* probe : flaws) judgement.flaws.push_back(start_trail(*probe));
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

Judgement Judge::judge(const std::vector<CommitPtr>& inducing) {
  std::vector<Probe*> flaws;
  flaws.reserve(inducing.size());
  for (const CommitPtr& commit : inducing)
    flaws.push_back(&probes_.emplace_back(history_, ancestry_, atlas_, lineage_.inducing(commit)));

  Judgement judgement;
  for (int moves = 0;; ++moves) {
    judgement = weigh(flaws);
    bool moved = false;
    for (Trail& flaw : judgement.flaws) moved |= confirm_flawed_code(history_, ancestry_, flaw, judgement.fix);
    if (!moved || moves == kMostMoves) break;
    for (Trail& part : fix_) part = start_trail(*part.probe);
  }

  judgement.affected = BitSet(ancestry_.graph().size());
  for (const Trail& flaw : judgement.flaws) {
    for (const Trail& part : judgement.fix) {
      BitSet open = flaw.presence.commits();
      open.remove(part.presence.commits());
      judgement.affected.add(open);
    }
  }
  return judgement;
}

}  // namespace tracevic
