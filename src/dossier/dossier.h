#pragma once

// This folder gathers what a reviewer must read to check a ranking: the fix's diff, and what each candidate did near
// the traced lines. The result is plain values, which report/ draws.
//
//   for (const Dossier::Row& row : assemble(history, ranking, findings).candidates[0].files[0].rows) show(row.text);

#include "rank/ranking.h"
#include "tracevic/dossier.h"

namespace tracevic::dossier {

Commit to_commit(const git::CommitPtr& commit);

/// All but the releases. `findings` are the public values of `ranking`.
Dossier assemble(history::History& history, const rank::Ranking& ranking, const Findings& findings);

}  // namespace tracevic::dossier
