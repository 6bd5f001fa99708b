#include "model/batches.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/config.h"

namespace tracevic::model {
namespace {

// Later positions count as this one.
constexpr int kLastPosition = 127;

Matrix make_table() {
  Matrix table(kLastPosition + 1, NetworkConfig::kMostPositionWidth);
  for (int position = 0; position < table.rows(); ++position) {
    float angle = static_cast<float>(position);
    for (int column = 0; column < table.columns(); column += 2, angle /= 2) {
      table.row(position)[column] = std::sin(angle);
      table.row(position)[column + 1] = std::cos(angle);
    }
  }
  return table;
}

/// A row of one of the inputs' feature tables.
struct Source {
  const Input* input;
  int row;
};

/// For each node, how many layers must compute it. A node with 0 only sends messages; one with -1 is not needed.
Index needed_layers(const Input& input, int layers, Nodes nodes) {
  Index needed(input.nodes.size(), nodes == Nodes::kAll ? layers : -1);
  if (nodes == Nodes::kAll || needed.empty()) return needed;
  for (const Input::Line& line : input.lines) needed[line.root] = layers;
  for (int layer = layers; layer > 0; --layer) {
    for (int node = 0; node < needed.size(); ++node) {
      if (needed[node] != layer) continue;
      for (int arc = input.incoming.starts[node]; arc < input.incoming.starts[node + 1]; ++arc) {
        needed[input.arcs[arc].from] = std::max(needed[input.arcs[arc].from], layer - 1);
      }
    }
  }
  return needed;
}

void add_graph(const Input& input, const Index& needed, LineBatch& batch, std::vector<Source>& nodes) {
  Index places(needed.size());
  Index texts(input.texts.runs.count(), -1);
  for (int node = 0; node < needed.size(); ++node) {
    if (needed[node] < 0) continue;
    places[node] = static_cast<int>(nodes.size());
    nodes.push_back({&input, node});
    const int text = input.nodes[node].text;
    if (texts[text] < 0) {
      texts[text] = batch.texts.runs.count();
      batch.texts.add(input.texts[text]);
    }
    batch.node_texts.push_back(texts[text]);
  }
  for (int node = 0; node < needed.size(); ++node) {
    if (needed[node] < 0) continue;
    const int count = needed[node] > 0 ? input.incoming.length(node) : 0;
    batch.incoming.add(count);
    for (const Input::Arc& arc : std::span(input.arcs).subspan(input.incoming.starts[node], count)) {
      batch.arc_sources.push_back(places[arc.from]);
      batch.arc_types.push_back(arc.type);
    }
  }
  for (const Input::Line& line : input.lines) batch.roots.push_back(places[line.root]);
}

// Keeps logarithms and quotients of scores finite.
constexpr float kLeastScore = 1e-6F;
constexpr int kScoreColumns = 3;
constexpr float kBinnedRange = 2.5F;

/// Sorts links or nodes by choice, leaving out those whose line or candidate does not go on.
Grouping by_choice(const auto& items, const Input& input, const RankedLines& ranked) {
  Index choices(input.candidates.size(), -1);
  for (int choice = 0; choice < ranked.candidates.size(); ++choice) choices[ranked.candidates[choice]] = choice;
  Index keys;
  keys.reserve(items.size());
  for (const auto& item : items) {
    keys.push_back(item.candidate >= 0 && ranked.kept[item.line] ? choices[item.candidate] : -1);
  }
  return group_by(keys, static_cast<int>(ranked.candidates.size()) + 1);
}

void append(Segments& all, const Segments& more) {
  for (int run = 0; run < more.count(); ++run) all.add(more.length(run));
}

void write_table(const Scaling& scaling, const Input& input, const Index& candidates, Matrix table) {
  const int width = scaling.columns(kCandidatePart);
  const int none = table.rows() - 1;
  std::vector<float> maxima(width);
  for (int choice = 0; choice < none; ++choice) {
    const float* row = table.row(choice);
    scaling.write(input, kCandidatePart, candidates[choice], table.row(choice));
    for (int i = 0; i < width; ++i) maxima[i] = choice == 0 ? row[i] : std::max(maxima[i], row[i]);
  }
  std::fill_n(table.row(none), width, 0.0F);
  for (int choice = 0; choice <= none; ++choice) {
    float* row = table.row(choice);
    // Halved, because a maximum lies a few deviations above the mean.
    for (int i = 0; i < width; ++i) row[width + i] = (row[i] - maxima[i]) / 2;
    *scaling.write(input, kFixPart, 0, row + 2 * width) = choice == none ? 1 : 0;
  }
}

/// Bins of equal width, the outer two open. Zero starts a bin, so being the maximum is a step of its own.
Index bins_of(const Matrix& table, int count) {
  const float scale = static_cast<float>(count) / (2 * kBinnedRange);
  const auto middle = static_cast<float>(count >> 1);
  Index bins(count > 0 ? table.size() : 0);
  const float* values = table.row(0);
  for (size_t i = 0; i < bins.size(); ++i)
    bins[i] = std::clamp(static_cast<int>(values[i] * scale + middle), 0, count - 1);
  return bins;
}

void write_links(const Scaling& scaling, const Input& input, const RankedLines& ranked, const Index& links, int row,
                 CommitBatch& batch) {
  if (links.empty()) return;
  const float sum = std::accumulate(ranked.scores.begin(), ranked.scores.end(), 0.0F);
  const float best = std::ranges::max(ranked.scores);
  for (const int link : links) {
    const int line = input.links[link].line;
    const float score = ranked.scores[line];
    float* out = scaling.write(input, kLinePart, line, scaling.write(input, kLinkPart, link, batch.links.row(row)));
    std::ranges::copy(std::array<float, kScoreColumns>{score, score / sum, score / best}, out);
    *batch.link_scores.row(row) = score;
    *batch.link_shares.row(row++) = score / sum;
  }
}

void write_nodes(const Input& input, const RankedLines& ranked, const Index& nodes, CommitBatch& batch) {
  for (const int node : nodes) {
    const int row = static_cast<int>(batch.node_queries.size());
    std::copy_n(ranked.nodes.row(node), batch.nodes.columns(), batch.nodes.row(row));
    *batch.node_priors.row(row) = std::log(ranked.scores[input.nodes[node].line]);
    batch.node_queries.push_back(input.nodes[node].corresponds ? 1 : 0);
  }
}

}  // namespace

Matrix encode_positions(const Index& positions, int width) {
  static const Matrix table = make_table();
  Matrix encoded(static_cast<int>(positions.size()), width);
  for (int row = 0; row < encoded.rows(); ++row) {
    std::copy_n(table.row(std::clamp(positions[row], 0, kLastPosition)), width, encoded.row(row));
  }
  return encoded;
}

LineBatch pack_lines(const NetworkConfig& config, const Scaling& scaling, Inputs inputs, Nodes which) {
  LineBatch batch;
  std::vector<Source> nodes;
  std::vector<Source> lines;
  std::vector<Source> links;
  Index link_lines;
  for (const Input* input : inputs) {
    if (config.inputs.graph) add_graph(*input, needed_layers(*input, config.encoder.layers, which), batch, nodes);
    for (int link = 0; link < input->links.size(); ++link) {
      links.push_back({input, link});
      link_lines.push_back(static_cast<int>(lines.size()) + input->links[link].line);
    }
    for (int line = 0; line < input->lines.size(); ++line) lines.push_back({input, line});
  }

  batch.nodes = Matrix(static_cast<int>(nodes.size()), scaling.columns(kNodePart) + 1);
  Index positions;
  float* out = batch.nodes.row(0);
  for (const auto [input, node] : nodes) {
    out = scaling.write(*input, kNodePart, node, out);
    *out++ = input->nodes[node].corresponds ? 1 : 0;
    positions.push_back(input->nodes[node].position);
  }
  batch.positions = encode_positions(positions, config.encoder.position_width);

  batch.lines = Matrix(static_cast<int>(lines.size()), scaling.columns(kLinePart) + scaling.columns(kFixPart));
  out = batch.lines.row(0);
  for (const auto [input, line] : lines) {
    out = scaling.write(*input, kFixPart, 0, scaling.write(*input, kLinePart, line, out));
  }

  Grouping by_line = group_by(link_lines, batch.lines.rows());
  batch.line_links = std::move(by_line.groups);
  batch.links = Matrix(static_cast<int>(links.size()), scaling.columns(kLinkPart));
  out = batch.links.row(0);
  for (const int link : by_line.order) out = scaling.write(*links[link].input, kLinkPart, links[link].row, out);
  return batch;
}

RankedLines::RankedLines(const Input& input, Matrix node_encodings, std::span<const float> line_logits, int top_lines)
    : nodes(std::move(node_encodings)), kept(line_logits.size(), true) {
  for (const float logit : line_logits) scores.push_back(std::max(sigmoid(logit), kLeastScore));
  if (top_lines > 0) {
    Index order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int line) { return line_logits[line]; });
    for (int place = top_lines; place < order.size(); ++place) kept[order[place]] = false;
  }
  std::vector<bool> goes_on(input.candidates.size(), true);
  for (const Input::Link& link : input.links) goes_on[link.candidate] = false;
  for (const Input::Link& link : input.links) {
    if (kept[link.line]) goes_on[link.candidate] = true;
  }
  for (int candidate = 0; candidate < goes_on.size(); ++candidate) {
    if (goes_on[candidate]) candidates.push_back(candidate);
  }
}

CommitBatch pack_commits(const NetworkConfig& config, const Scaling& scaling, Inputs inputs,
                         std::span<const RankedLines* const> ranked) {
  CommitBatch batch;
  std::vector<Grouping> links;
  std::vector<Grouping> nodes;
  Index positions;
  for (size_t i = 0; i < inputs.size(); ++i) {
    batch.choices.add(static_cast<int>(ranked[i]->candidates.size()) + 1);
    for (const int candidate : ranked[i]->candidates) positions.push_back(inputs[i]->candidates[candidate].position);
    positions.push_back(0);
    append(batch.choice_links, links.emplace_back(by_choice(inputs[i]->links, *inputs[i], *ranked[i])).groups);
    append(batch.choice_nodes, nodes.emplace_back(by_choice(inputs[i]->nodes, *inputs[i], *ranked[i])).groups);
  }
  batch.positions = encode_positions(positions, config.encoder.position_width);
  batch.table = Matrix(batch.choices.rows(), 2 * scaling.columns(kCandidatePart) + scaling.columns(kFixPart) + 1);
  batch.links =
      Matrix(batch.choice_links.rows(), scaling.columns(kLinkPart) + scaling.columns(kLinePart) + kScoreColumns);
  batch.link_scores = Matrix(batch.links.rows(), 1);
  batch.link_shares = Matrix(batch.links.rows(), 1);
  batch.nodes = Matrix(batch.choice_nodes.rows(), config.encoder.width);
  batch.node_priors = Matrix(batch.nodes.rows(), 1);
  for (int i = 0; i < inputs.size(); ++i) {
    const int first = batch.choices.starts[i];
    write_table(scaling, *inputs[i], ranked[i]->candidates, batch.table.slice(first, batch.choices.length(i)));
    write_links(scaling, *inputs[i], *ranked[i], links[i].order, batch.choice_links.starts[first], batch);
    write_nodes(*inputs[i], *ranked[i], nodes[i].order, batch);
  }
  batch.table_bins = bins_of(batch.table, config.commits.table_bins);
  return batch;
}

}  // namespace tracevic::model
