#include "evidence/temporal_graph.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/keep_best.h"
#include "base/parallel.h"
#include "base/text.h"
#include "evidence/features.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostSubgraphs = 16;
constexpr size_t kMostKeySubgraphs = 10;
// Lines whose chains have the same commits add little to one another.
constexpr int kMostAlike = 3;
constexpr size_t kMostStepsInSubgraph = 10;
// Reading and parsing an old revision is the slowest part of a graph. Steps past this many get one node each.
constexpr size_t kMostOldRevisions = 3;
constexpr float kSliceImportance = 4;
constexpr size_t kMostFunctions = 4;
constexpr size_t kNodesInRevision = 8;
constexpr int kHops = 2;
constexpr size_t kLongestNodeText = 160;

/// What is known of the flaw in the revision that a node is from.
struct FlawView {
  const Region* region = nullptr;
  std::optional<flaw::State> state;
  bool turns = false;  // That revision's commit made it vulnerable.
};

struct NodeView {
  const Terms& terms;
  FlawView flaw;
  std::string_view text;
  const lang::Statement* statement;  // Null for a bare line.
  int hops;
  bool is_changed;
  bool is_before;
};

const FeatureList<NodeView>& node_features() {
  static const FeatureList<NodeView> table = [] {
    using View = const NodeView&;
    FeatureList<NodeView> made;
    int kind = 0;
    for (const char* name : {"signature", "declaration", "assignment", "call", "condition", "loop", "switch", "label",
                             "return", "jump", "directive"}) {
      made.add(fmt::format("node.{}", name), [wanted = kind++](View v) {
        return v.statement != nullptr && static_cast<int>(v.statement->kind) == wanted;
      });
    }
    made.add("node.is_bare", [](View v) { return v.statement == nullptr; });
    made.add("node.hops", [](View v) { return v.hops / 2.0; });
    made.add("node.is_changed", [](View v) { return v.is_changed; });  // By this revision's commit, or by the fix.
    made.add("node.is_before", [](View v) { return v.is_before; });
    made.add("terms.node_relevance", [](View v) {
      std::vector<Token> names;
      for (const std::string_view name : lang::names_in(v.text)) names.push_back(lang::name_token(name));
      return stretched(v.terms.relevance(names));
    });
    const auto uses_operand = [](View v, const std::vector<std::string>& paths) {
      return v.flaw.region != nullptr && std::ranges::any_of(paths, [&](const std::string& path) {
               return std::ranges::any_of(lang::names_in(path), [&](std::string_view name) {
                 return std::ranges::count(v.flaw.region->operands, lang::name_token(name)) > 0;
               });
             });
    };
    made.add("flaw.node_defines_operand",
             [=](View v) { return v.statement != nullptr && uses_operand(v, v.statement->defines); });
    made.add("flaw.node_uses_operand", [=](View v) {
      return uses_operand(v, v.statement != nullptr ? v.statement->uses : std::vector{std::string(v.text)});
    });
    for (size_t state = 0; state < flaw::kStateNames.size(); ++state) {
      made.add(fmt::format("state.node_{}", flaw::kStateNames[state]),
               [state](View v) { return v.flaw.state == static_cast<flaw::State>(state); });
    }
    made.add("state.node_turns", [](View v) { return v.flaw.turns; });
    return made;
  }();
  return table;
}

/// The flaw at a traced line just after a step, or with no step just before the fix.
FlawView flaw_at(const Evidence& evidence, const TracedLine& line, const Step* step) {
  for (const FlawHistory& past : evidence.flaw) {
    if (!past.region->holds(line.file, line.line)) continue;
    if (step == nullptr) return {past.region, flaw::State::kVulnerable};
    const int version = past.made_by(step->place.at().commit);
    if (version < 0) return {past.region};
    return {past.region, past.entries[version].state, past.turns_vulnerable(version)};
  }
  return {};
}

/// The key lines and the flaw's slice first, then the rest, skipping lines that repeat the chains of better ones.
std::vector<int> choose_subgraph_lines(const Evidence& evidence) {
  std::vector<int> order(evidence.lines.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = static_cast<int>(i);
  std::ranges::stable_sort(order, std::greater(), [&](int i) {
    return evidence.lines[i].importance() + kSliceImportance * evidence.lines[i].in_slice();
  });
  std::vector<int> chosen;
  std::map<std::vector<git::ObjectId>, int> alike;
  size_t keys = 0;
  for (const int index : order) {
    const TracedLine& line = evidence.lines[index];
    std::vector<git::ObjectId> commits;
    commits.reserve(line.chain.steps.size());
    for (const Step& step : line.chain.steps) commits.push_back(step.place.at().commit);
    int& repeats = alike[commits];
    if (commits.empty() || (line.is_key() ? repeats >= kMostAlike || keys == kMostKeySubgraphs : repeats >= 2))
      continue;
    ++repeats;
    keys += line.is_key() ? 1 : 0;
    chosen.push_back(index);
    if (chosen.size() == kMostSubgraphs) break;
  }
  return chosen;
}

/// The statements within kHops of `start`, nearest first, with their distances.
std::vector<std::pair<int, int>> neighbourhood(const lang::CodeGraph& graph, int start) {
  std::vector<std::pair<int, int>> found{{start, 0}};
  for (size_t next = 0; next < found.size() && found[next].second < kHops; ++next) {
    const auto [from, hops] = found[next];
    for (const std::vector<lang::FlowEdge>* edges : {&graph.control, &graph.data}) {
      for (const lang::FlowEdge& edge : *edges) {
        if (found.size() == kNodesInRevision) return found;
        const int other = edge.from + edge.to - from;
        if ((edge.from == from || edge.to == from) &&
            std::ranges::count(found, other, &std::pair<int, int>::first) == 0)
          found.emplace_back(other, hops + 1);
      }
    }
  }
  return found;
}

/// The functions that hold traced lines, now and in a few old revisions: first those where the state turns.
class RevisionGraphs {
 public:
  RevisionGraphs(history::History& history, history::SharedParses& parses, const Evidence& evidence,
                 const std::vector<int>& lines) {
    std::vector<history::LinePlace> places;
    std::set<const Revision*> turning;
    std::set<const lang::Definition*> functions;
    for (const int index : lines) {
      const TracedLine& line = evidence.lines[index];
      const lang::Definition* around = line.file->source.function_around(line.line);
      if (around == nullptr || line.role(Role::kFunction) == 0) continue;
      if (functions.size() == kMostFunctions && !functions.contains(around)) continue;
      functions.insert(around);
      now_[&line] = line.file->source.function_at(line.line);
      for (const Step& step : line.chain.steps) {
        const bool is_new = std::ranges::none_of(
            places, [&](const history::LinePlace& place) { return &place.at() == &step.place.at(); });
        if ((!line.is_key() && line.in_slice() == 0) || !is_new || only_carries(step.kind)) continue;
        places.push_back(step.place);
        if (flaw_at(evidence, line, &step).turns) turning.insert(&step.place.at());
      }
    }
    keep_best(places, kMostOldRevisions, [&](const history::LinePlace& place) { return turning.count(&place.at()); });
    std::vector<history::FunctionGraph> graphs(places.size());
    parallel_for(places.size(), [&](size_t i) {
      const Revision& revision = places[i].at();
      if (git::BlobPtr text = history.repository().blob(revision.blob)) {
        graphs[i] =
            history::SourceFile(history, parses, revision.commit, places[i].path(), revision.blob, std::move(text))
                .function_at(places[i].line);
      }
    });
    for (size_t i = 0; i < places.size(); ++i) then_[&places[i].at()] = graphs[i];
  }

  history::FunctionGraph before_fix(const TracedLine& line) const {
    return now_.contains(&line) ? now_.at(&line) : history::FunctionGraph();
  }
  history::FunctionGraph after(const Step& step) const {
    return then_.contains(&step.place.at()) ? then_.at(&step.place.at()) : history::FunctionGraph();
  }

 private:
  std::map<const TracedLine*, history::FunctionGraph> now_;
  std::map<const Revision*, history::FunctionGraph> then_;
};

/// Adds one revision after another to a line's subgraph.
class SubgraphWriter {
 public:
  SubgraphWriter(const Terms& terms, Subgraph& subgraph, std::vector<TemporalGraph::NodePlace>& places)
      : terms_(terms), subgraph_(subgraph), places_(places) {}

  /// Lineage gives the line's exact place in each revision, so the corresponding node is the statement that covers it.
  /// Where none does, or the function was not parsed, the bare line stands in.
  template <class IsChanged>
  void add_revision(const git::ObjectId& commit, int candidate, const FlawView& flaw,
                    const history::FunctionGraph& function, int line, history::LineText text, history::LineText before,
                    const IsChanged& is_changed) {
    const auto first = static_cast<uint16_t>(subgraph_.nodes.size());
    const auto add_node = [&](const NodeView& view, int at) {
      subgraph_.nodes.push_back(
          {std::string(view.text), position_, candidate, subgraph_.nodes.size() == first, node_features()(view)});
      places_.push_back({commit, at, view.is_before});
    };
    const auto cut = [](std::string_view whole) { return trim(whole).substr(0, kLongestNodeText); };
    if (const int start = function.statement_at(line); start < 0) {
      add_node({terms_, flaw, cut(text.text()), nullptr, 0, is_changed(line), false}, line);
    } else {
      std::map<int, uint16_t> numbers;
      for (const auto& [index, hops] : neighbourhood(*function.graph, start)) {
        const lang::Statement& statement = function.graph->statements[index];
        const int at = hops == 0 ? line : function.first_line + statement.first_line;
        numbers[index] = subgraph_.nodes.size();
        add_node({terms_, flaw, cut(statement.text), &statement, hops, is_changed(at), false}, at);
      }
      for (const auto& [edges, type] :
           {std::pair(&function.graph->control, EdgeType::kControl), {&function.graph->data, EdgeType::kData}}) {
        for (const lang::FlowEdge& edge : *edges) {
          if (numbers.contains(edge.from) && numbers.contains(edge.to))
            subgraph_.edges.push_back({numbers[edge.from], numbers[edge.to], type});
        }
      }
    }
    if (before.lines != nullptr) {
      subgraph_.edges.push_back({static_cast<uint16_t>(subgraph_.nodes.size()), first, EdgeType::kLineMap});
      add_node({terms_, {flaw.region}, cut(before.text()), nullptr, 1, true, true}, line);
    }
    if (position_++ > 0) {
      subgraph_.edges.push_back({first, newer_, EdgeType::kTemporalForward});
      subgraph_.edges.push_back({newer_, first, EdgeType::kTemporalBackward});
    }
    newer_ = first;
  }

 private:
  const Terms& terms_;
  Subgraph& subgraph_;
  std::vector<TemporalGraph::NodePlace>& places_;
  int position_ = 0;
  uint16_t newer_ = 0;
};

}  // namespace

TemporalGraph build_temporal_graph(history::History& history, history::SharedParses& parses, const Evidence& evidence) {
  TemporalGraph graph;
  Sample& sample = graph.sample;
  sample.features = fix_features()(evidence);
  std::map<git::ObjectId, int> numbers;
  for (const Candidate& candidate : evidence.shortlist()) {
    numbers[candidate.id] = static_cast<int>(sample.candidates.size());
    const auto newer = std::ranges::count_if(evidence.shortlist(),
                                             [&](const Candidate& other) { return other.time > candidate.time; });
    sample.candidates.push_back({static_cast<int>(newer), candidate_features()({evidence, candidate})});
  }

  graph.lines = choose_subgraph_lines(evidence);
  const RevisionGraphs functions(history, parses, evidence, graph.lines);
  const bool deletes =
      std::ranges::any_of(evidence.lines, [](const TracedLine& line) { return line.role(Role::kDeleted) > 0; });
  for (const int index : graph.lines) {
    const TracedLine& line = evidence.lines[index];
    const bool from_paper = line.role(Role::kDeleted) + line.role(Role::kShifted) +
                                (deletes ? 0 : line.role(Role::kAnchor) + line.role(Role::kSignature)) >
                            0;
    SubgraphWriter writer(evidence.terms,
                          sample.lines.emplace_back(Subgraph{from_paper, line_features()({evidence, line})}),
                          graph.places.emplace_back());
    writer.add_revision({}, kNoCandidate, flaw_at(evidence, line, nullptr), functions.before_fix(line), line.line,
                        line.text(), {}, [&](int at) {
                          return line.file->delta &&
                                 std::ranges::any_of(line.file->delta->hunks(), [&](const git::Hunk& hunk) {
                                   return at >= hunk.old_start && at < hunk.old_end();
                                 });
                        });
    size_t added = 0;
    for (int i = 0; i < line.chain.steps.size() && added < kMostStepsInSubgraph; ++i) {
      const Step& step = line.chain.steps[i];
      const auto number = numbers.find(step.place.at().commit);
      if (number == numbers.end()) continue;
      ++added;
      writer.add_revision(number->first, number->second, flaw_at(evidence, line, &step), functions.after(step),
                          step.place.line, step.after, only_carries(step.kind) ? history::LineText() : step.before,
                          [&](int at) { return step.delta != nullptr && step.delta->place_of(at).added; });
      sample.candidates[number->second].links.push_back(
          {static_cast<int>(sample.lines.size()) - 1, link_features()({evidence, line, i})});
    }
  }
  return graph;
}

const FeatureNames& feature_names() {
  static const FeatureNames names{node_features().names(), line_features().names(), candidate_features().names(),
                                  link_features().names(), fix_features().names()};
  return names;
}

}  // namespace tracevic::evidence
