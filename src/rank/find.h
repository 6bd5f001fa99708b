#pragma once

#include <span>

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

}  // namespace tracevic::rank
