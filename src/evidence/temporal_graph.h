#pragma once

#include <vector>

#include "evidence/evidence.h"
#include "evidence/sample.h"

namespace tracevic::evidence {

/// The network's input for one fix, and what its parts stand for.
struct TemporalGraph {
  /// Where a node's statement stands. `commit` is empty for the code just before the fix.
  struct NodePlace {
    git::ObjectId commit;
    int line = 0;
    bool is_before = false;  // It is the text that the commit replaced.
  };

  Sample sample;                               // Its candidates are the evidence's shortlist.
  std::vector<int> lines;                      // For each subgraph, an index into Evidence::lines.
  std::vector<std::vector<NodePlace>> places;  // For each node of each subgraph.
};

/// Builds a temporal subgraph for the most telling traced lines.
TemporalGraph build_temporal_graph(history::History& history, history::SharedParses& parses, const Evidence& evidence);

const FeatureNames& feature_names();

}  // namespace tracevic::evidence
