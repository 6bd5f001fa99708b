#pragma once

// This folder turns evidence into an answer. `find_inducing` gathers the evidence, and lets the network score it.
// explain.cpp gives each candidate its reasons, origins.cpp gives each site its origin, and ranking.h holds the result.
//
//   const Ranking ranking = find_inducing(session, history, load_model(), fix, {.top = 3});
//   for (const RankedCommit& each : ranking.commits) show(each.commit->id, *each.probability, each.evidence);
#include "evidence/evidence.h"
#include "history/session.h"
#include "model/model.h"
#include "rank/ranking.h"

namespace tracevic::rank {

struct FindOptions {
  model::Kind kind = model::Kind::kVulnerability;
  size_t top = 5;  // 0 lists every candidate.
};

/// The model inside this program, or the one in `file` if that is not empty.
model::Model load_model(const std::filesystem::path& file = {});

/// Ranks the commits that may have introduced what the fix repairs.
Ranking find_inducing(history::Session& session, history::History& history, const model::Model& model,
                      const change::Fix& fix, const FindOptions& options);

/// A ranking with nothing ranked: only the fix, and what its messages declare.
Ranking start_ranking(git::Repository& repository, const change::Fix& fix);

/// The few strongest things that speak for a candidate, strongest first. Never empty.
std::vector<Reason> reasons_for(const evidence::Evidence& evidence, const evidence::Candidate& candidate);

/// The origin of each site of the flaw, given the ranking's answer and shortlist.
std::vector<Origin> find_origins(const evidence::Evidence& evidence, const Ranking& ranking);

/// A traced line and its chain as plain values, with no score yet.
RootCauseLine describe_line(git::Repository& repository, const evidence::TracedLine& line);

}  // namespace tracevic::rank
