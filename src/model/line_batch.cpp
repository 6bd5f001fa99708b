#include "model/line_batch.h"

#include "model/positions.h"

namespace tracevic::model {
namespace {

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

}  // namespace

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

}  // namespace tracevic::model
