#pragma once

// What one candidate did that bears on the fix.

#include "dossier/diffs.h"
#include "rank/ranking.h"

namespace tracevic::dossier {

/// From 0 to 1: how many of the names that the fix is about a line has, the rare ones counting most.
float relevance_of(const evidence::Terms& terms, std::string_view text);

/// Its diffs of the few traced files that matter most. A row weighs most if it is a step of an important traced line,
/// and then if it is beside one, in a function that the fix changes, or has the names that the fix is about.
std::vector<WeighedDiff> weigh_candidate(history::History& history, history::SharedParses& parses,
                                         const evidence::Evidence& evidence, const git::ObjectId& id);

/// Fills in the candidate's `evidence` and `summary`.
void explain(const evidence::Evidence& evidence, const rank::Ranking& ranking, const git::ObjectId& id,
             Dossier::Candidate& shown);

/// In a few words, what it did to the most important line that it touched.
std::string gist_of(const evidence::Evidence& evidence, const git::ObjectId& id);

/// Fills in `first_release` and `releases` for each of `shown`, which are the commits `ids`.
void count_releases(history::History& history, const change::Fix& fix, const std::vector<git::ObjectId>& ids,
                    std::vector<Dossier::Candidate>& shown);

}  // namespace tracevic::dossier
