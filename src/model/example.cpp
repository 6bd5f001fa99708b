#include "model/example.h"

#include <fmt/core.h>

#include "base/error.h"
#include "model/parts.h"

namespace tracevic {
namespace {

void check_index(int index, size_t count, const char* what) {
  if (index < 0 || index >= count) throw Error(fmt::format("a sample names {} {} but has {}", what, index, count));
}

}  // namespace

void check_sample(const Sample& sample, const FeatureNames& names) {
  const auto check_features = [&](const Features& features, Part part) {
    const size_t named = (names.*kPartFeatures[part]).size();
    if (features.size() == named) return;
    throw Error(fmt::format("a sample has {} {} features for {} names", features.size(), kPartNames[part], named));
  };
  check_features(sample.features, kFixPart);
  for (const Subgraph& line : sample.lines) {
    check_features(line.features, kLinePart);
    check_index(0, line.nodes.size(), "node");
    for (const Node& node : line.nodes) {
      check_features(node.features, kNodePart);
      if (node.candidate != kNoCandidate) check_index(node.candidate, sample.candidates.size(), "candidate");
    }
    for (const Edge& edge : line.edges) {
      check_index(std::max(edge.from, edge.to), line.nodes.size(), "node");
      check_index(static_cast<int>(edge.type), kEdgeTypes, "edge type");
    }
  }
  for (const CandidateInput& candidate : sample.candidates) {
    check_features(candidate.features, kCandidatePart);
    for (const Link& link : candidate.links) {
      check_features(link.features, kLinkPart);
      check_index(link.line, sample.lines.size(), "line");
    }
  }
}

void check_example(const Example& example, const FeatureNames& names) {
  check_sample(example.sample, names);
  for (const int index : example.inducing) check_index(index, example.sample.candidates.size(), "candidate");
}

}  // namespace tracevic
