#include "model/graph_file.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "model/examples.h"

namespace tracevic::model {
namespace {

using GraphFile = FolderTest;

std::string describe(const Example& example) {
  std::string text = fmt::format("{} {} {} {} {}\n", example.id, example.project, example.inducing, example.age_days,
                                 example.sample.features);
  for (const evidence::Subgraph& line : example.sample.lines) {
    text += fmt::format("line {} {}\n", line.from_paper, line.features);
    for (const evidence::Node& node : line.nodes) {
      text +=
          fmt::format("{} {} {} {} {}\n", node.text, node.position, node.candidate, node.corresponds, node.features);
    }
    for (const evidence::Edge& edge : line.edges)
      text += fmt::format("{}>{} {}\n", edge.from, edge.to, static_cast<int>(edge.type));
  }
  for (const evidence::CandidateInput& candidate : example.sample.candidates) {
    text += fmt::format("candidate {} {}\n", candidate.position, candidate.features);
    for (const evidence::Link& link : candidate.links) text += fmt::format("link {} {}\n", link.line, link.features);
  }
  return text;
}

TEST_F(GraphFile, ReadsWhatWasWrittenOverSeveralBlocks) {
  std::vector<Example> examples = varied_examples();
  std::vector<evidence::Node>& nodes = examples[0].sample.lines[0].nodes;
  nodes[0].text = nodes[1].text = std::string("\0\1\xff\n", 4);
  nodes[0].features[0] = 127 * evidence::kFeatureStep;
  nodes[1].features[0] = -127 * evidence::kFeatureStep;
  nodes[2].text = "";
  nodes[2].position = 100000;
  for (int seed = 0; seed < 520; ++seed) examples.push_back(planted_example(seed, {.lines = 1}));
  write_examples(folder_ / "graphs", examples);

  GraphFileReader reader(folder_ / "graphs");
  EXPECT_EQ(reader.names(), names_of());
  for (const Example& example : examples) ASSERT_EQ(describe(reader.next().value()), describe(example));
  EXPECT_FALSE(reader.next());
}

TEST_F(GraphFile, MayBeEmpty) {
  write_examples(folder_ / "graphs", {});
  EXPECT_FALSE(GraphFileReader(folder_ / "graphs").next());
}

TEST_F(GraphFile, RefusesTruncationAndCorruptionAnywhere) {
  write_examples(folder_ / "graphs", {planted_example(1, {.lines = 1})});
  const std::string whole = read_file(folder_ / "graphs");
  for (size_t at = 0; at < whole.size(); at += 5) {
    write_file(folder_ / "bad", whole.substr(0, at));
    EXPECT_THROW(GraphFileReader(folder_ / "bad"), DamagedData) << at;
    std::string altered = whole;
    altered[at] ^= 4;
    write_file(folder_ / "bad", altered);
    EXPECT_THROW(GraphFileReader(folder_ / "bad"), Error) << at;
  }
}

TEST_F(GraphFile, RefusesAnExampleThatContradictsItself) {
  GraphFileWriter writer(folder_ / "graphs", names_of());
  Example example = planted_example(1);
  example.inducing = {6};
  EXPECT_THAT([&] { writer.add(example); }, testing::ThrowsMessage<Error>("a sample names candidate 6 but has 6"));
  example.sample.features.pop_back();
  EXPECT_THAT([&] { writer.add(example); }, testing::ThrowsMessage<Error>("a sample has 1 fix features for 2 names"));
}

}  // namespace
}  // namespace tracevic::model
