#pragma once

// What the network sees of one fix. It holds no commit ids and no labels. This header stands alone, so that the model
// and the trainer build without git or tree-sitter.

#include <cstdint>
#include <string>
#include <vector>

namespace tracevic::evidence {

/// Numbers of order one, named by FeatureNames. Each is a multiple of kFeatureStep within ±127 steps, so a graph file
/// keeps it in one byte and training sees exactly what inference does.
using Features = std::vector<float>;
constexpr float kFeatureStep = 1.0F / 32;

/// Feature names read "group.name". Experiments switch features off by group.
struct FeatureNames {
  std::vector<std::string> node, line, candidate, link, fix;

  bool operator==(const FeatureNames&) const = default;
};

enum class EdgeType : uint8_t { kControl, kData, kLineMap, kTemporalForward, kTemporalBackward };
constexpr int kEdgeTypes = 5;

struct Edge {
  uint16_t from;
  uint16_t to;
  EdgeType type;
};

constexpr int kNoCandidate = -1;

/// One statement at one revision.
struct Node {
  std::string text;
  int position = 0;  // 0 for the code just before the fix, then 1, 2, ... for the chain's steps, newest first.
  int candidate = kNoCandidate;  // The step's commit, as an index into Sample::candidates.
  bool corresponds = false;      // It is the traced statement itself at this revision.
  Features features;
};

/// The temporal subgraph of one traced line. Node 0 is that line just before the fix.
struct Subgraph {
  bool from_paper = false;  // A deleted line or an anchor, and not one of the wider traced lines.
  Features features;        // FeatureNames::line
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Says that a candidate is a step in a traced line's chain, and what that step did to the line.
struct Link {
  int line;  // An index into Sample::lines.
  Features features;
};

struct CandidateInput {
  int position = 0;  // Its place in time among the sample's candidates; 0 is the newest.
  Features features;
  std::vector<Link> links;  // Empty for a candidate that is in no chain.
};

struct Sample {
  Features features;  // FeatureNames::fix
  std::vector<Subgraph> lines;
  std::vector<CandidateInput> candidates;
};

}  // namespace tracevic::evidence
