#include "releases/judge.h"

#include <algorithm>

#include "releases/backports.h"
#include "releases/confirm.h"
#include "releases/merges.h"
#include "releases/removal.h"

namespace tracevic::releases {
namespace {

constexpr int kMostMoves = 4;

}  // namespace

Judge::Judge(history::History& history, const history::Ancestry& ancestry, const std::vector<git::CommitPtr>& fix)
    : history_(history),
      ancestry_(ancestry),
      atlas_(history, ancestry),
      digests_(history),
      lineage_(history, ancestry, atlas_, fix) {
  for (const Subject& part : lineage_.fix())
    fix_.push_back(start_trail(probes_.emplace_back(history, ancestry, atlas_, digests_, part)));
}

Trail Judge::start_trail(Probe& probe) {
  return {&probe, find_forms(history_, ancestry_, atlas_, digests_, probe)};
}

const Trail& Judge::flaw_of(const git::CommitPtr& commit) {
  if (!flaws_.contains(commit->id))
    flaws_.emplace(commit->id,
                   start_trail(probes_.emplace_back(history_, ancestry_, atlas_, digests_, lineage_.inducing(commit))));
  return flaws_.at(commit->id);
}

Judgement Judge::weigh(const std::vector<git::CommitPtr>& inducing) {
  Judgement judgement{.fix = fix_};
  for (const git::CommitPtr& commit : inducing) judgement.flaws.push_back(flaw_of(commit));
  // Where the inducing commit took code out and the fix puts it back, that code's first arrival looks like the fix.
  const auto predates_flaw = [&](const Event& event) {
    return event.basis >= Basis::kPatch && std::ranges::none_of(judgement.flaws, [&](const Trail& flaw) {
             return flaw.presence.ever_held(event.commit);
           });
  };
  for (Trail& part : judgement.fix) {
    part.presence.remove_if(predates_flaw);
    require_whole_merge(ancestry_, atlas_, part, judgement.flaws);
  }

  BitSet flawed(ancestry_.graph().size());
  for (Trail& flaw : judgement.flaws) {
    confirm_flaw(ancestry_, flaw, judgement.fix);
    flawed.add(flaw.presence.commits());
  }
  for (Trail& part : judgement.fix) confirm_fix(history_, ancestry_, part, flawed);
  excuse_needless_parts(ancestry_, judgement.fix);
  return judgement;
}

const Judgement& Judge::judge(const std::vector<git::CommitPtr>& inducing) {
  std::vector<git::ObjectId> ids(inducing.size());
  std::ranges::transform(inducing, ids.begin(), &git::Commit::id);
  const auto [place, is_new] = judgements_.try_emplace(std::move(ids));
  Judgement& judgement = place->second;
  if (!is_new) return judgement;
  for (int moves = 0;; ++moves) {
    judgement = weigh(inducing);
    bool moved = false;
    for (const Trail& part : judgement.fix) moved |= follow_moves(history_, ancestry_, part);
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
  judgement.unexplained = unexplained_by(judgement.flaws);
  return judgement;
}

std::vector<history::CommitNumber> Judge::unexplained_by(std::span<const Trail> flaws) const {
  const history::CommitGraph& graph = ancestry_.graph();
  std::vector<history::CommitNumber> copies;
  for (const Trail& part : fix_) {
    for (const Event& event : part.presence.events()) {
      if (!event.adds || event.basis == Basis::kOriginal || graph.parents(event.commit).empty()) continue;
      const history::CommitNumber base = graph.parents(event.commit).front();
      // What is older than the flaw only looks like its fix.
      const auto explains = [&](const Trail& flaw) {
        return flaw.presence.ever_held(base) || graph.time(event.commit) < flaw.probe->subject().commit->commit_time;
      };
      if (std::ranges::any_of(flaws, explains)) continue;
      if (const Reading reading = part.probe->read(base); reading.has_the_code() && reading.lacks_change())
        copies.push_back(event.commit);
    }
  }
  return copies;
}

}  // namespace tracevic::releases
