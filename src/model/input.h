#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "evidence/sample.h"
#include "model/config.h"
#include "model/example.h"
#include "model/matrix.h"
#include "model/tokenizers.h"

namespace tracevic::model {

struct ModelFile;

/// Messages pass along each edge, against each edge within a revision, and from each node to itself.
constexpr int kReverseArcs = evidence::kEdgeTypes;
constexpr int kSelfArc = kReverseArcs + static_cast<int>(evidence::EdgeType::kTemporalForward);
constexpr int kArcTypes = kSelfArc + 1;

/// Features as counts of kFeatureStep.
struct FeatureTable {
  int rows = 0, columns = 0;
  std::vector<int8_t> steps;

  const int8_t* row(int index) const { return steps.data() + static_cast<size_t>(index) * columns; }
};

/// Lists of tokens.
struct Texts {
  Index tokens;
  Segments runs;

  std::span<const int> operator[](int text) const {
    return std::span(tokens).subspan(runs.starts[text], runs.length(text));
  }
  void add(std::span<const int> text) {
    tokens.insert(tokens.end(), text.begin(), text.end());
    runs.add(static_cast<int>(text.size()));
  }
};

/// The part of a sample that one model reads, in flat arrays small enough to keep a whole training set in memory.
struct Input {
  struct Line {
    int origin;  // An index into Sample::lines.
    int root;    // Its node 0.
    bool from_paper;
  };
  struct Candidate {
    int origin;  // An index into Sample::candidates.
    int position;
  };
  struct Link {
    int line, candidate;
  };
  struct Node {
    int text, line, candidate, position;
    bool corresponds;
  };
  struct Arc {
    int from, type;
  };

  PerPart<FeatureTable> features;
  std::vector<Line> lines;
  std::vector<Candidate> candidates;
  std::vector<Link> links;
  std::vector<Node> nodes;
  std::vector<Arc> arcs;
  Segments incoming;  // For each node, the arcs that end there.
  Texts texts;        // The distinct texts of the nodes.
};

/// Turns samples into a model's inputs, for training and inference alike: picks its features by name, applies its
/// `inputs` switches, and cuts texts into tokens.
class InputReader {
 public:
  /// `offered` names the samples' features. Throws Error if the model needs one that is not among them.
  InputReader(const ModelFile& model, evidence::FeatureNames offered);

  Input read(const evidence::Sample& sample) const;

 private:
  struct Draft;

  void add_features(Input& input, Part part, const evidence::Features& features) const;
  void add_candidates(Draft& draft) const;
  void add_graph(Draft& draft, int line) const;
  Index tokenize(std::string_view text) const;

  NetworkConfig config_;
  evidence::FeatureNames offered_;
  PerPart<Index> columns_;
  std::optional<BytePairs> byte_pairs_;
};

}  // namespace tracevic::model
