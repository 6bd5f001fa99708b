#pragma once

#include <span>

#include "model/model.h"
#include "rank/ranking.h"
#include "rank/session.h"

namespace tracevic {

struct FindOptions {
  Kind kind = Kind::kVulnerability;
  size_t top = 5;  // 0 lists every candidate.
  bool keeps_graph = false;
};

/// The model inside this program, or the one in `file` if that is not empty.
Model load_model(const std::filesystem::path& file = {});

/// Ranks the commits that may have introduced what the commits `parts` fix together.
Ranking find_inducing(Session& session, History& history, const Model& model, std::span<const ObjectId> parts,
                      const FindOptions& options);

/// A ranking with nothing ranked: only the fix, and what its messages declare.
Ranking start_ranking(Repository& repository, std::span<const ObjectId> parts);

}  // namespace tracevic
