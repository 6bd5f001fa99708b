#pragma once

// Runs the network's stages without learning, and unpacks the results sample by sample.

#include "model/network.h"

namespace tracevic::model {

/// `encode` does what encode_texts does, perhaps with a cache.
template <TensorOps Ops>
std::vector<RankedLines> predict_lines(Ops& ops, const NetworkConfig& config, const Scaling& scaling, Inputs inputs,
                                       const auto& encode) {
  const LineBatch batch = pack_lines(config, scaling, inputs, Nodes::kAll);
  const auto output = rank_lines(ops, config, batch, encode(batch.texts));
  const Matrix nodes = ops.output(output.nodes);
  const Matrix logits = ops.output(output.logits);
  std::vector<RankedLines> ranked;
  int node = 0;
  int line = 0;
  for (const Input* input : inputs) {
    const int node_count = static_cast<int>(input->nodes.size());
    ranked.emplace_back(*input, nodes.slice(node, node_count), logits.values().subspan(line, input->lines.size()),
                        config.commits.top_lines);
    node += node_count;
    line += static_cast<int>(input->lines.size());
  }
  return ranked;
}

template <TensorOps Ops>
std::vector<RankedLines> predict_lines(Ops& ops, const NetworkConfig& config, const Scaling& scaling, Inputs inputs) {
  return predict_lines(ops, config, scaling, inputs,
                       [&](const Texts& texts) { return encode_texts(ops, config, texts); });
}

/// For each sample, the members' mean logit for each of RankedLines::candidates and then for "none".
template <TensorOps Ops>
std::vector<std::vector<float>> predict_commits(Ops& ops, const NetworkConfig& config, const Scaling& scaling,
                                                Inputs inputs, std::span<const RankedLines* const> ranked) {
  const CommitBatch batch = pack_commits(config, scaling, inputs, ranked);
  std::vector<float> mean(batch.choices.rows());
  for (const auto& member : rank_commits(ops, config, batch)) {
    const Matrix logits = ops.output(member);
    for (int row = 0; row < logits.rows(); ++row) mean[row] += *logits.row(row) / config.commits.members;
  }
  std::vector<std::vector<float>> by_sample(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    by_sample[i].assign(mean.begin() + batch.choices.starts[i], mean.begin() + batch.choices.starts[i + 1]);
  }
  return by_sample;
}

/// Runs both stages on no samples, which asks the back end for every weight.
template <TensorOps Ops>
void visit_weights(Ops& ops, const NetworkConfig& config, const Scaling& scaling) {
  predict_lines(ops, config, scaling, {});
  predict_commits(ops, config, scaling, {}, {});
}

}  // namespace tracevic::model
