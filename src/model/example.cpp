#include "model/example.h"

#include <fmt/core.h>

#include "base/error.h"

namespace tracevic::model {
namespace {

void check_index(int index, size_t count, const char* what) {
  if (index < 0 || index >= count) throw Error(fmt::format("a sample names {} {} but has {}", what, index, count));
}

}  // namespace

void check_sample(const evidence::Sample& sample, const evidence::FeatureNames& names) {
  const auto check_features = [&](const evidence::Features& features, Part part) {
    const size_t named = (names.*kPartFeatures[part]).size();
    if (features.size() == named) return;
    throw Error(fmt::format("a sample has {} {} features for {} names", features.size(), kPartNames[part], named));
  };
  check_features(sample.features, kFixPart);
  for (const evidence::Subgraph& line : sample.lines) {
    check_features(line.features, kLinePart);
    check_index(0, line.nodes.size(), "node");
    for (const evidence::Node& node : line.nodes) {
      check_features(node.features, kNodePart);
      if (node.candidate != evidence::kNoCandidate) check_index(node.candidate, sample.candidates.size(), "candidate");
    }
    for (const evidence::Edge& edge : line.edges) {
      check_index(std::max(edge.from, edge.to), line.nodes.size(), "node");
      check_index(static_cast<int>(edge.type), evidence::kEdgeTypes, "edge type");
    }
  }
  for (const evidence::CandidateInput& candidate : sample.candidates) {
    check_features(candidate.features, kCandidatePart);
    for (const evidence::Link& link : candidate.links) {
      check_features(link.features, kLinkPart);
      check_index(link.line, sample.lines.size(), "line");
    }
  }
}

void check_example(const Example& example, const evidence::FeatureNames& names) {
  check_sample(example.sample, names);
  for (const int index : example.inducing) check_index(index, example.sample.candidates.size(), "candidate");
}

}  // namespace tracevic::model
