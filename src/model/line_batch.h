#pragma once

#include "model/scaling.h"

namespace tracevic::model {

/// The inputs of the first stage for any number of samples, packed one after another.
struct LineBatch {
  Texts texts;
  Index node_texts;
  Matrix nodes;      // For each node: its features, and whether it corresponds.
  Matrix positions;  // For each node.
  Index arc_sources, arc_types;
  Segments incoming;  // For each node, its arcs.

  Index roots;   // For each line, its node 0.
  Matrix lines;  // For each line: its features and the fix's.
  Matrix links;
  Segments line_links;
};

enum class Nodes : uint8_t {
  kAll,
  kNearRoots,  // Only those that can reach a line's node 0. The lines' logits are the same, and cost far less.
};

LineBatch pack_lines(const NetworkConfig& config, const Scaling& scaling, Inputs inputs, Nodes nodes);

}  // namespace tracevic::model
