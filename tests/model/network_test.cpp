#include <gmock/gmock.h>

#include "model/random_model.h"
#include "model/tokenizers.h"

namespace tracevic::model {
namespace {

using namespace testing;

TEST(SubTokens, SplitsNamesAndKeepsOperators) {
  EXPECT_THAT(sub_tokens("maxLen >>= HTTPPort_2;"), ElementsAre("max", "len", ">>=", "http", "port", "2", ";"));
  EXPECT_THAT(sub_tokens("if(!p->n&&*q!=-1)"),
              ElementsAre("if", "(", "!", "p", "->", "n", "&&", "*", "q", "!=", "-", "1", ")"));
  EXPECT_THAT(sub_tokens(" _\t"), IsEmpty());
}

/// Line 0 is the paper's and has the steps 1 and 0, newest first. Line 1 has the step 2. Candidate 3 is in no chain.
evidence::Sample two_chains() {
  evidence::Sample sample;
  sample.lines = {{true,
                   {},
                   {{"a"}, {"b", 1, 1}, {"c", 2, 0}},
                   {{1, 0, evidence::EdgeType::kTemporalForward}, {2, 1, evidence::EdgeType::kTemporalForward}}},
                  {false, {}, {{"a"}, {"d", 1, 2}}, {{0, 1, evidence::EdgeType::kLineMap}}}};
  sample.candidates = {{3, {}, {{0}}}, {0, {}, {{0}}}, {1, {}, {{1}}}, {2}};
  return sample;
}

Input read_with(const decltype(NetworkConfig::inputs)& switches) {
  return InputReader(ModelFile{{switches}}, {}).read(two_chains());
}

std::string summary(const Input& input) {
  std::string text = fmt::format("{} lines, {} nodes, {} arcs, candidates", input.lines.size(), input.nodes.size(),
                                 input.arcs.size() - input.nodes.size());
  for (const Input::Candidate& candidate : input.candidates) text += fmt::format(" {}", candidate.origin);
  return text;
}

TEST(Input, FollowsTheExperimentSwitches) {
  EXPECT_EQ(summary(read_with({})), "2 lines, 5 nodes, 4 arcs, candidates 0 1 2 3");
  EXPECT_EQ(summary(read_with({.paper_lines = true})), "1 lines, 3 nodes, 2 arcs, candidates 0 1");
  EXPECT_EQ(summary(read_with({.single_revision = true})), "2 lines, 4 nodes, 3 arcs, candidates 1 2 3");
  EXPECT_EQ(summary(read_with({.temporal_edges = false})), "2 lines, 5 nodes, 2 arcs, candidates 0 1 2 3");
  EXPECT_EQ(summary(read_with({.graph = false})), "2 lines, 0 nodes, 0 arcs, candidates 0 1 2 3");
}

TEST(RankedLines, PassesOnTheCandidatesOfTheTopLinesAndThoseOfNoLine) {
  const Input input = read_with({});
  EXPECT_THAT(RankedLines(input, {}, std::array{-1.0F, 1.0F}, 1).candidates, ElementsAre(2, 3));
  EXPECT_THAT(RankedLines(input, {}, std::array{-1.0F, 1.0F}, 0).candidates, ElementsAre(0, 1, 2, 3));
}

class Network : public Test {
 protected:
  Network() {
    for (const Example& example : varied_examples())
      inputs_.push_back(InputReader(file_, names_of()).read(example.sample));
    for (const Input& input : inputs_) batch_.push_back(&input);
  }

  std::vector<float> logits(const Kernels& kernels, Inputs inputs) const {
    EigenOps ops(file_.weights, kernels);
    const std::vector<RankedLines> ranked = predict_lines(ops, file_.config, scaling_, inputs);
    std::vector<const RankedLines*> pointers;
    pointers.reserve(ranked.size());
    for (const RankedLines& lines : ranked) pointers.push_back(&lines);
    std::vector<float> all;
    for (const auto& one : predict_commits(ops, file_.config, scaling_, inputs, pointers)) {
      all.insert(all.end(), one.begin(), one.end());
    }
    return all;
  }

  ModelFile file_ = random_model(varied_configs()[5]);
  Scaling scaling_{file_};
  std::vector<Input> inputs_;
  std::vector<const Input*> batch_;
};

TEST_F(Network, IsTheSameOnEveryVectorUnitAndAloneOrInABatch) {
  std::vector<float> alone;
  for (const Input* input : batch_) {
    std::ranges::copy(logits(*usable_kernels().front(), std::array{input}), std::back_inserter(alone));
  }
  for (const Kernels* kernels : usable_kernels()) {
    EXPECT_THAT(logits(*kernels, batch_), Pointwise(FloatNear(1e-4), alone)) << kernels->name;
  }
}

TEST_F(Network, NeedsOnlyTheNodesNearRootsToRankLines) {
  EigenOps ops(file_.weights);
  const LineBatch all = pack_lines(file_.config, scaling_, batch_, Nodes::kAll);
  const LineBatch near = pack_lines(file_.config, scaling_, batch_, Nodes::kNearRoots);
  const auto run = [&](const LineBatch& batch) {
    return values_of(rank_lines(ops, file_.config, batch, encode_texts(ops, file_.config, batch.texts)).logits);
  };
  EXPECT_LT(near.nodes.rows(), all.nodes.rows());
  EXPECT_THAT(run(near), Pointwise(FloatNear(1e-4), run(all)));
}

}  // namespace
}  // namespace tracevic::model
