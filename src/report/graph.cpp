#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/findings.h"

namespace tracevic::report {
namespace {

constexpr size_t kLabelWidth = 60;

const std::map<std::string, std::string_view> kEdgeLooks{
    {"control", R"(color="#57606a")"},
    {"data", R"(color="#0969da", style=dashed)"},
    {"line_map", R"(color="#8250df", style=dotted)"},
    {"temporal_forward", R"(color="#bc4c00", penwidth=2)"},
    {"temporal_backward", R"(color="#bc4c00", constraint=false)"},
};

std::optional<double> probability_of(const Findings& findings, const std::string& id) {
  const auto found = std::ranges::find(findings.ranking, id, &Findings::Candidate::commit);
  return found != findings.ranking.end() ? std::optional(found->probability) : std::nullopt;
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

std::string revision_label(const Findings& findings, const Findings::Line& line, const std::string& commit) {
  const auto step = std::ranges::find(line.chain, commit, [](const Findings::Step& one) { return one.commit.id; });
  if (step == line.chain.end()) return commit.empty() ? "before the fix" : short_id(commit);
  const std::optional<double> probability = probability_of(findings, commit);
  return fmt::format("{} {}{}", short_id(commit), probability ? percent(*probability) + " " : "", step->commit.subject);
}

std::string subgraph_to_dot(const Findings& findings, const Subgraph& subgraph, size_t number) {
  const Findings::Line& line = findings.root_cause_lines[number];
  std::map<int, std::vector<size_t>> revisions;
  for (size_t node = 0; node < subgraph.nodes.size(); ++node) revisions[subgraph.nodes[node].position].push_back(node);

  std::string text = fmt::format("  subgraph cluster_{} {{\n    label={};\n", number,
                                 dot_string(fmt::format("score {:.2f}  {}:{}", line.score, line.path, line.number)));
  for (const auto& [position, nodes] : revisions) {
    text += fmt::format("    subgraph cluster_{}_{} {{\n      label={};\n", number, position,
                        dot_string(revision_label(findings, line, subgraph.nodes[nodes.front()].commit)));
    for (const size_t node : nodes) {
      text += fmt::format("      n{}_{} [label={}{}{}];\n", number, node,
                          dot_string(fmt::format("{}: {}", subgraph.nodes[node].line, subgraph.nodes[node].text)),
                          subgraph.nodes[node].corresponds ? ", penwidth=2" : "",
                          subgraph.nodes[node].is_replaced ? ", style=dashed" : "");
    }
    text += "    }\n";
  }
  for (const Subgraph::Edge& edge : subgraph.edges) {
    text += fmt::format("    n{0}_{1} -> n{0}_{2} [class={3}, {4}];\n", number, edge.from, edge.to, edge.type,
                        kEdgeLooks.at(edge.type));
  }
  return text + "  }\n";
}

}  // namespace

Json to_json(const Subgraph& subgraph) {
  Json result{{"nodes", Json::array()}, {"edges", Json::array()}};
  for (const Subgraph::Node& node : subgraph.nodes) {
    result["nodes"].push_back({{"position", node.position},
                               {"commit", id_to_json(node.commit)},
                               {"line", node.line},
                               {"text", node.text},
                               {"replaced", node.is_replaced},
                               {"corresponds", node.corresponds}});
  }
  for (const Subgraph::Edge& edge : subgraph.edges)
    result["edges"].push_back({{"from", edge.from}, {"to", edge.to}, {"type", edge.type}});
  return result;
}

Json graph_to_json(const Findings& findings, const std::vector<Subgraph>& graph) {
  Json result{{"fix", id_to_json(findings.fix.front().id)},
              {"commits", Json::array()},
              {"lines", Json::array()},
              {"notes", findings.notes}};
  std::set<std::string> listed;
  for (const Findings::Line& line : findings.root_cause_lines) {
    Json& entry = result["lines"].emplace_back(to_json(line));
    entry.update(to_json(graph.at(result["lines"].size() - 1)));
    for (const Findings::Step& step : line.chain) {
      if (!listed.insert(step.commit.id).second) continue;
      Json& commit = result["commits"].emplace_back(
          Json{{"commit", step.commit.id}, {"subject", step.commit.subject}, {"date", step.commit.date}});
      if (const std::optional<double> probability = probability_of(findings, step.commit.id))
        commit["probability"] = *probability;
    }
  }
  return result;
}

std::string graph_to_dot(const Findings& findings, const std::vector<Subgraph>& graph) {
  std::string text = "digraph tracevic {\n  rankdir=LR;\n  node [shape=box, fontname=monospace, fontsize=10];\n";
  for (size_t i = 0; i < graph.size(); ++i) text += subgraph_to_dot(findings, graph[i], i);
  return text + "}\n";
}

}  // namespace tracevic::report
