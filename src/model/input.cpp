#include "model/input.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/error.h"
#include "base/hash.h"
#include "model/example.h"
#include "model/model_file.h"
#include "model/tokenizers.h"

namespace tracevic::model {
namespace {

constexpr int kLeftOut = -1;

Index find_columns(const std::vector<std::string>& needed, const std::vector<std::string>& offered, Part part) {
  std::unordered_map<std::string_view, int> places;
  for (int i = 0; i < offered.size(); ++i) places.emplace(offered[i], i);
  Index columns;
  for (const std::string& name : needed) {
    const auto place = places.find(name);
    if (place == places.end()) {
      throw Error(fmt::format("the model needs the {} feature '{}', which this release or graph file lacks",
                              kPartNames[part], name),
                  "use the release of tracevic that the model was trained with, or train it again");
    }
    columns.push_back(place->second);
  }
  return columns;
}

/// For each line, the newest candidate in its chain.
Index first_steps(const evidence::Sample& sample) {
  Index first(sample.lines.size(), evidence::kNoCandidate);
  for (int index = 0; index < sample.candidates.size(); ++index) {
    for (const evidence::Link& link : sample.candidates[index].links) {
      int& step = first[link.line];
      if (step == evidence::kNoCandidate || sample.candidates[index].position < sample.candidates[step].position)
        step = index;
    }
  }
  return first;
}

}  // namespace

struct InputReader::Draft {
  const evidence::Sample& sample;
  Index first_steps;
  Input input;
  Index lines, candidates;  // From the sample's indices to the input's, or kLeftOut.
  std::unordered_map<std::string_view, int> texts;
  std::vector<Input::Arc> arcs;
  Index arc_ends;

  void add_arc(int from, int to, int type) {
    arcs.push_back({from, type});
    arc_ends.push_back(to);
  }
};

InputReader::InputReader(const ModelFile& model, evidence::FeatureNames offered)
    : config_(model.config), offered_(std::move(offered)) {
  for (const Part part : kParts) {
    columns_[part] = find_columns(model.names.*kPartFeatures[part], offered_.*kPartFeatures[part], part);
  }
  if (config_.uses_roberta()) byte_pairs_.emplace(model.vocabulary, model.merges, config_.roberta.vocabulary);
}

Input InputReader::read(const evidence::Sample& sample) const {
  check_sample(sample, offered_);
  Draft draft{sample, first_steps(sample)};
  Input& input = draft.input;
  for (const Part part : kParts) input.features[part].columns = static_cast<int>(columns_[part].size());
  add_features(input, kFixPart, sample.features);
  for (int origin = 0; origin < sample.lines.size(); ++origin) {
    const bool kept = sample.lines[origin].from_paper || !config_.inputs.paper_lines;
    draft.lines.push_back(kept ? static_cast<int>(input.lines.size()) : kLeftOut);
    if (!kept) continue;
    input.lines.push_back({origin, 0, sample.lines[origin].from_paper});
    add_features(input, kLinePart, sample.lines[origin].features);
  }
  add_candidates(draft);
  for (int line = 0; config_.inputs.graph && line < input.lines.size(); ++line) add_graph(draft, line);

  Grouping by_end = group_by(draft.arc_ends, static_cast<int>(input.nodes.size()));
  input.arcs.reserve(by_end.order.size());
  for (const int arc : by_end.order) input.arcs.push_back(draft.arcs[arc]);
  input.incoming = std::move(by_end.groups);
  for (FeatureTable& table : input.features) table.steps.shrink_to_fit();
  return std::move(input);
}

void InputReader::add_features(Input& input, Part part, const evidence::Features& features) const {
  FeatureTable& table = input.features[part];
  table.steps.resize(++table.rows * columns_[part].size());
  std::ranges::transform(columns_[part], table.steps.end() - table.columns,
                         [&](int column) { return feature_steps(features[column]); });
}

void InputReader::add_candidates(Draft& draft) const {
  Input& input = draft.input;
  for (int origin = 0; origin < draft.sample.candidates.size(); ++origin) {
    const evidence::CandidateInput& candidate = draft.sample.candidates[origin];
    const int index = static_cast<int>(input.candidates.size());
    bool kept = candidate.links.empty() && !config_.inputs.paper_lines;
    for (const evidence::Link& link : candidate.links) {
      if (draft.lines[link.line] == kLeftOut) continue;
      if (config_.inputs.single_revision && draft.first_steps[link.line] != origin) continue;
      kept = true;
      input.links.push_back({draft.lines[link.line], index});
      add_features(input, kLinkPart, link.features);
    }
    draft.candidates.push_back(kept ? index : kLeftOut);
    if (!kept) continue;
    input.candidates.push_back({origin, candidate.position});
    add_features(input, kCandidatePart, candidate.features);
  }
}

void InputReader::add_graph(Draft& draft, int line) const {
  Input& input = draft.input;
  const int origin = input.lines[line].origin;
  const evidence::Subgraph& graph = draft.sample.lines[origin];
  input.lines[line].root = static_cast<int>(input.nodes.size());
  Index places;
  for (const evidence::Node& node : graph.nodes) {
    const bool in_first_step = node.candidate != evidence::kNoCandidate && node.candidate == draft.first_steps[origin];
    const bool kept = !config_.inputs.single_revision || places.empty() || node.position == 0 || in_first_step;
    places.push_back(kept ? static_cast<int>(input.nodes.size()) : kLeftOut);
    if (!kept) continue;
    const auto [text, added] = draft.texts.try_emplace(node.text, input.texts.runs.count());
    if (added) input.texts.add(tokenize(node.text));
    const int candidate = node.candidate == evidence::kNoCandidate ? kLeftOut : draft.candidates[node.candidate];
    input.nodes.push_back({text->second, line, candidate, node.position, node.corresponds});
    add_features(input, kNodePart, node.features);
    draft.add_arc(places.back(), places.back(), kSelfArc);
  }
  for (const evidence::Edge& edge : graph.edges) {
    const int from = places[edge.from];
    const int to = places[edge.to];
    const bool temporal = edge.type >= evidence::EdgeType::kTemporalForward;
    if (from == kLeftOut || to == kLeftOut || (temporal && !config_.inputs.temporal_edges)) continue;
    draft.add_arc(from, to, static_cast<int>(edge.type));
    if (!temporal) draft.add_arc(to, from, kReverseArcs + static_cast<int>(edge.type));
  }
}

Index InputReader::tokenize(std::string_view text) const {
  if (byte_pairs_) return byte_pairs_->encode(text, config_.encoder.tokens);
  const std::vector<std::string> words = sub_tokens(text);
  Index tokens(std::min<size_t>(words.size(), config_.encoder.tokens));
  for (size_t i = 0; i < tokens.size(); ++i)
    tokens[i] = static_cast<int>(hash_text(words[i]) % config_.encoder.buckets);
  return tokens;
}

}  // namespace tracevic::model
