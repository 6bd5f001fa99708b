#pragma once

// This folder gathers what a reviewer must read to decide which commit introduced a flaw, as plain values that report/
// prints or draws. There is always more than fits, so the work is choosing. diffs.h weighs each row of a diff and keeps
// the best. dossier.cpp shares out the room and weighs the fix's rows, and candidates.h weighs each candidate's.
// leads.h finds commits that the ranker may have passed over, sites.h says where the flaw is and when it was there,
// and lookup.cpp answers the questions that remain.
//
//   const Dossier made = assemble(history, parses, ranking, flaw, {.is_blind = true}, {});
//   for (const Dossier::Hunk& hunk : made.candidates[0].files[0].hunks) show(hunk.function, hunk.rows);

#include "flaw/flaw.h"
#include "rank/ranking.h"
#include "tracevic/dossier.h"

namespace tracevic::dossier {

/// The candidates start with the commits of `first`, whatever their ranks.
Dossier assemble(history::History& history, history::SharedParses& parses, const rank::Ranking& ranking,
                 const flaw::Flaw& flaw, const DossierOptions& options, const std::vector<git::ObjectId>& first);

/// The answer to a Lookup: a commit with rows of its diff or of a file, or else a line's chain.
struct Excerpt {
  std::optional<Dossier::Change> change;
  std::optional<Findings::Line> line;
};
/// Throws Error if there is no such file, function or text.
Excerpt look_up(history::History& history, history::SharedParses& parses, const Lookup& lookup);

Commit to_commit(const git::CommitPtr& commit);
Findings::Line to_line(const rank::RootCauseLine& line);

}  // namespace tracevic::dossier
