#pragma once

#include "model/matrix.h"
#include "model/scaling.h"

namespace tracevic::model {

/// For each position a row of sines and cosines, whose frequency halves from pair to pair.
Matrix encode_positions(const Index& positions, int width);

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

/// What the first stage hands to the second for one sample.
struct RankedLines {
  RankedLines() = default;
  /// With `top_lines` above 0, only that many lines go on, and with them the candidates that they link or no line does.
  RankedLines(const Input& input, Matrix node_encodings, std::span<const float> line_logits, int top_lines);

  Matrix nodes;
  std::vector<float> scores;  // For each line, from 0 to 1.
  std::vector<bool> kept;     // For each line.
  Index candidates;           // Those that go on.
};

/// The inputs of the second stage for any number of samples. A sample's choices are its candidates, then "none".
struct CommitBatch {
  Segments choices;  // For each sample.
  Matrix table;  // For each choice: its features, their gaps to the sample's maxima, the fix's, and if it is "none".
  Index table_bins;  // For each element of the table.
  Matrix positions;  // For each choice.

  Matrix links;        // For each link: its features, its line's, and the line's score, share and part of the best.
  Matrix link_scores;  // One column: the line's score.
  Matrix link_shares;  // One column: the same, as a part of the sum over the sample's lines.
  Segments choice_links;

  Matrix nodes;        // Frozen encodings.
  Matrix node_priors;  // One column: the logarithm of the line's score.
  Index node_queries;  // 1 for a node that corresponds, else 0.
  Segments choice_nodes;
};

CommitBatch pack_commits(const NetworkConfig& config, const Scaling& scaling, Inputs inputs,
                         std::span<const RankedLines* const> ranked);

inline float sigmoid(float logit) {
  return 1 / (1 + std::exp(-logit));
}

}  // namespace tracevic::model
