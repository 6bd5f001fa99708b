#pragma once

#include <string>

#include "report/json.h"

namespace tracevic::report {

/// One traced line's temporal subgraph: its nodes and typed edges. `ranking` must have kept its graph.
Json subgraph_to_json(const rank::Ranking& ranking, const rank::RootCauseLine& line);

/// The object that `graph --format json` prints: the commits, and the subgraph of each line, best first.
Json graph_to_json(const rank::Ranking& ranking);

/// The same for Graphviz: a cluster for each line, and in it one for each revision.
std::string graph_to_dot(const rank::Ranking& ranking);

}  // namespace tracevic::report
