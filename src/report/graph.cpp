#include "report/graph.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "report/printable.h"
#include "report/text.h"

namespace tracevic::report {
namespace {

constexpr size_t kLabelWidth = 60;

struct EdgeLook {
  std::string_view name, dot;
};
constexpr std::array<EdgeLook, evidence::kEdgeTypes> kEdgeLooks{{
    {"control", R"(color="#57606a")"},
    {"data", R"(color="#0969da", style=dashed)"},
    {"line_map", R"(color="#8250df", style=dotted)"},
    {"temporal_forward", R"(color="#bc4c00", penwidth=2)"},
    {"temporal_backward", R"(color="#bc4c00", constraint=false)"},
}};

const EdgeLook& look_of(const evidence::Edge& edge) {
  return kEdgeLooks[static_cast<size_t>(edge.type)];
}

std::optional<double> probability_of(const rank::Ranking& ranking, const git::ObjectId& id) {
  const auto found =
      std::ranges::find(ranking.commits, id, [](const rank::RankedCommit& ranked) { return ranked.commit->id; });
  return found != ranking.commits.end() ? found->probability : std::nullopt;
}

/// A DOT string that Graphviz shows as it is. Labels give a meaning to backslashes and to HTML entities.
std::string dot_string(std::string_view text) {
  std::string escaped = "\"";
  for (const char letter : printable(text, kLabelWidth)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
    if (letter == '&') escaped += "amp;";
  }
  return escaped + '"';
}

std::string revision_label(const rank::Ranking& ranking, const rank::RootCauseLine& line, const git::ObjectId& commit) {
  const auto step =
      std::ranges::find(line.timeline, commit, [](const rank::TimelineStep& one) { return one.commit->id; });
  if (step == line.timeline.end()) return commit ? commit.short_hex() : "before the fix";
  const std::optional<double> probability = probability_of(ranking, commit);
  return fmt::format("{} {}{}", commit.short_hex(), probability ? percent(*probability) + " " : "",
                     step->commit->subject());
}

std::string subgraph_to_dot(const rank::Ranking& ranking, const rank::RootCauseLine& line, size_t number) {
  const evidence::Subgraph& subgraph = ranking.graph->sample.lines[line.subgraph];
  const std::vector<evidence::TemporalGraph::NodePlace>& places = ranking.graph->places[line.subgraph];
  std::map<int, std::vector<size_t>> revisions;
  for (size_t node = 0; node < subgraph.nodes.size(); ++node) revisions[subgraph.nodes[node].position].push_back(node);

  std::string text = fmt::format("  subgraph cluster_{} {{\n    label={};\n", number,
                                 dot_string(fmt::format("score {:.2f}  {}:{}", line.score, line.path, line.line)));
  for (const auto& [position, nodes] : revisions) {
    text += fmt::format("    subgraph cluster_{}_{} {{\n      label={};\n", number, position,
                        dot_string(revision_label(ranking, line, places[nodes.front()].commit)));
    for (const size_t node : nodes) {
      text += fmt::format("      n{}_{} [label={}{}{}];\n", number, node,
                          dot_string(fmt::format("{}: {}", places[node].line + 1, subgraph.nodes[node].text)),
                          subgraph.nodes[node].corresponds ? ", penwidth=2" : "",
                          places[node].is_before ? ", style=dashed" : "");
    }
    text += "    }\n";
  }
  for (const evidence::Edge& edge : subgraph.edges) {
    text += fmt::format("    n{0}_{1} -> n{0}_{2} [class={3}, {4}];\n", number, edge.from, edge.to, look_of(edge).name,
                        look_of(edge).dot);
  }
  return text + "  }\n";
}

}  // namespace

Json subgraph_to_json(const rank::Ranking& ranking, const rank::RootCauseLine& line) {
  const evidence::Subgraph& subgraph = ranking.graph->sample.lines[line.subgraph];
  Json result{{"nodes", Json::array()}, {"edges", Json::array()}};
  for (size_t i = 0; i < subgraph.nodes.size(); ++i) {
    const evidence::Node& node = subgraph.nodes[i];
    const evidence::TemporalGraph::NodePlace& place = ranking.graph->places[line.subgraph][i];
    result["nodes"].push_back({{"position", node.position},
                               {"commit", place.commit ? Json(place.commit.hex()) : Json()},
                               {"line", place.line + 1},
                               {"text", node.text},
                               {"replaced", place.is_before},
                               {"corresponds", node.corresponds}});
  }
  for (const evidence::Edge& edge : subgraph.edges)
    result["edges"].push_back({{"from", edge.from}, {"to", edge.to}, {"type", look_of(edge).name}});
  return result;
}

Json graph_to_json(const rank::Ranking& ranking) {
  Json result{{"fix", ranking.fix.first().id.hex()},
              {"commits", Json::array()},
              {"lines", Json::array()},
              {"notes", ranking.notes}};
  std::set<git::ObjectId> listed;
  for (const rank::RootCauseLine& line : ranking.lines) {
    Json& entry = result["lines"].emplace_back(to_json(line));
    entry.update(subgraph_to_json(ranking, line));
    for (const rank::TimelineStep& step : line.timeline) {
      if (!listed.insert(step.commit->id).second) continue;
      Json& commit = result["commits"].emplace_back(
          Json{{"commit", step.commit->id.hex()}, {"subject", step.commit->subject()}, {"date", step.commit->date()}});
      if (const std::optional<double> probability = probability_of(ranking, step.commit->id))
        commit["probability"] = *probability;
    }
  }
  return result;
}

std::string graph_to_dot(const rank::Ranking& ranking) {
  std::string text = "digraph tracevic {\n  rankdir=LR;\n  node [shape=box, fontname=monospace, fontsize=10];\n";
  for (size_t i = 0; i < ranking.lines.size(); ++i) text += subgraph_to_dot(ranking, ranking.lines[i], i);
  return text + "}\n";
}

}  // namespace tracevic::report
