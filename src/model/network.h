#pragma once

// The network, for inference and for training: one function for each stage.

// Runs the network's stages without learning, and unpacks the results sample by sample.

#include "model/batches.h"
#include "model/ops.h"
#include "model/roberta.h"

namespace tracevic::model {

constexpr const char* kLinePrefix = "lines.";
constexpr const char* kCommitPrefix = "commits.";

/// One row for each text.
template <TensorOps Ops>
auto encode_texts(Ops& ops, const NetworkConfig& config, const Texts& texts) {
  const Layers net(ops, kLinePrefix);
  if (!config.inputs.graph) return ops.input(Matrix());
  return net.mean(config.uses_roberta()
                      ? run_roberta(ops, config.roberta, texts)
                      : net.embed("tokens", texts.tokens, config.encoder.buckets, config.encoder.width, 0.1F),
                  texts.runs);
}

template <class Tensor>
struct LineOutput {
  Tensor nodes;   // An encoding for each node.
  Tensor logits;  // One for each line.
};

/// Stage one: encodes the temporal subgraphs and scores their lines. `texts` is what encode_texts returned.
template <TensorOps Ops, class Tensor = typename Ops::Tensor>
LineOutput<Tensor> rank_lines(Ops& ops, const NetworkConfig& config, const LineBatch& batch, const Tensor& texts) {
  const Layers net(ops, kLinePrefix);
  const int width = config.encoder.width;
  const int heads = config.encoder.heads;

  // A line's own features, and what the steps of its chain did to it.
  const int link_width = config.lines.link_width;
  const Tensor links = net.next("links", net.select("links.1", ops.input(batch.links), link_width), link_width);
  Tensor lines = net.select("features", ops.input(batch.lines), config.lines.width);
  lines = ops.add(lines, net.linear("link_mean", net.mean(links, batch.line_links), config.lines.width));
  lines = ops.add(lines, net.linear("link_max", ops.pool(links, batch.line_links, Pooling::kMax), config.lines.width));

  Tensor nodes = ops.input(Matrix(0, width));
  if (config.inputs.graph) {
    nodes = ops.gather(config.uses_roberta() ? net.linear("text", texts, width) : texts, batch.node_texts);
    nodes = ops.add(nodes, net.linear("node_features", ops.input(batch.nodes), width));
    nodes = ops.add(nodes, net.linear("node_positions", ops.input(batch.positions), width));

    // Graph attention, with a learned bias for each type of edge.
    const Index targets = batch.incoming.owners();
    const Tensor scale = ops.input(Matrix::filled(batch.nodes.rows(), 1, std::sqrt(1.0F * heads / width)));
    for (int number = 0; number < config.encoder.layers; ++number) {
      const Layers layer = net.within("graph", number);
      const Tensor x = layer.normalize("norm", nodes);
      const Tensor queries = ops.gather(ops.multiply(layer.linear("query", x, width), scale), targets);
      const Tensor keys = ops.gather(layer.linear("key", x, width), batch.arc_sources);
      const Tensor values = ops.gather(layer.linear("value", x, width), batch.arc_sources);
      const Tensor scores =
          ops.add(ops.dot(queries, keys, heads), layer.embed("edges", batch.arc_types, kArcTypes, heads));
      assert_shape(scores, targets.size(), heads);
      const Tensor heard = ops.gelu(ops.attend(scores, values, batch.incoming));
      nodes = ops.add(nodes, ops.dropout(layer.linear("output", heard, width)));
    }
    nodes = net.normalize("node_norm", nodes);
    lines = ops.add(lines, net.linear("root", ops.gather(nodes, batch.roots), config.lines.width));
  }
  assert_shape(nodes, batch.nodes.rows(), width);

  const Tensor logits = net.next("head", net.next("head.1", lines, config.lines.width), 1);
  assert_shape(logits, batch.lines.rows(), 1);
  return {nodes, logits};
}

/// Stage two: for each member, a logit for each choice.
template <TensorOps Ops, class Tensor = typename Ops::Tensor>
std::vector<Tensor> rank_commits(Ops& ops, const NetworkConfig& config, const CommitBatch& batch) {
  const auto& size = config.commits;
  const Tensor table = ops.input(batch.table);
  const Tensor positions = ops.input(batch.positions);
  const Tensor link_features = ops.input(batch.links);
  const Tensor link_scores = ops.input(batch.link_scores);
  const Tensor link_shares = ops.input(batch.link_shares);
  const Tensor nodes = ops.input(batch.nodes);
  const Tensor node_priors = ops.input(batch.node_priors);

  std::vector<Tensor> logits;
  for (int member = 0; member < size.members; ++member) {
    const Layers net = Layers(ops, kCommitPrefix).within("member", member);
    Tensor x = size.table_bins > 0 ? net.bend("bins", table, batch.table_bins, size.table_bins) : table;
    x = net.select("table.1", x, size.table_width);
    for (int layer = 2; layer < size.table_layers; ++layer)
      x = net.next("table." + std::to_string(layer), x, size.table_width);
    x = net.next("table", x, size.width);
    x = ops.add(x, net.linear("positions", positions, size.width, 0.3F));

    // What the commit did to each line, weighted by that line's score.
    const Tensor links = net.next("links", net.select("links.1", link_features, size.link_width), size.link_width);
    const Tensor link_sum = ops.pool(ops.multiply(links, link_shares), batch.choice_links, Pooling::kSum);
    const Tensor link_max = ops.pool(ops.multiply(links, link_scores), batch.choice_links, Pooling::kMax);
    x = ops.add(x, net.linear("link_sum", link_sum, size.width));
    x = ops.add(x, net.linear("link_max", link_max, size.width));

    // The commit's nodes: one query for those that correspond to a traced line, and one for the rest.
    if (config.inputs.graph) {
      const Tensor queries = net.embed("queries", batch.node_queries, 2, config.encoder.width, 0.1F);
      const Tensor scores = ops.add(ops.dot(queries, nodes, config.encoder.heads), node_priors);
      const Tensor pooled = ops.attend(scores, nodes, batch.choice_nodes);
      x = ops.add(x, net.linear("nodes", ops.dropout(pooled), size.width, 0.3F));
    }
    assert_shape(x, batch.choices.rows(), size.width);

    // A Transformer over each sample's choices.
    for (int number = 0; number < size.layers; ++number) {
      const Layers layer = net.within("layer", number);
      const Tensor mixed = layer.self_attention("attention", layer.normalize("norm1", x), batch.choices, size.heads);
      x = ops.add(x, ops.dropout(layer.linear("output", mixed, size.width, 0.3F)));
      x = ops.add(
          x, layer.next("feed", layer.linear("feed.1", layer.normalize("norm2", x), size.feed_forward), size.width));
    }
    logits.push_back(net.linear("head", net.normalize("norm", x), 1, 0.3F));
    assert_shape(logits.back(), batch.choices.rows(), 1);
  }
  return logits;
}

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
