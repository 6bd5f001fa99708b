#include "evidence/temporal_graph.h"

#include <gmock/gmock.h>

#include <set>

#include "support/scripted_repository.h"

namespace tracevic::evidence {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

const std::string kSource = R"(#include "limit.h"

int store(struct box *box, int count)
{
	int size = count * 4;

	trace_call();
	box->data = reserve(size);
	return fill(box, count);
}
)";

class Graphs : public testing::Test {
 protected:
  const Evidence& analyse(const std::string& fixed) {
    const git::ObjectId fix = script.commit("Fix", {{"a.c", fixed}});
    evidence.emplace(history, parses, change::fix_of(history, {&fix, 1}), Evidence::Options());
    return *evidence;
  }
  std::vector<std::string> lines_with(Role role) const {
    std::vector<std::string> texts;
    for (const TracedLine& line : evidence->lines) {
      if (line.role(role) > 0) texts.emplace_back(line.text().text());
    }
    return texts;
  }

  ScriptedRepository script;
  git::ObjectId first = script.commit(
      "Start",
      {{"a.c", kSource}, {"limit.h", "int limit(void);\n"}, {"limit.c", "int limit(void)\n{\n\treturn 8;\n}\n"}});
  history::SharedHistory shared;
  history::SharedParses parses;
  history::History history{script.path(), shared};
  std::optional<Evidence> evidence;
};

TEST_F(Graphs, AnInsertionIsTracedThroughItsAnchorsAndWhatItNames) {
  analyse(replaced(kSource, "\tbox->data", "\tif (count > limit())\n\t\treturn -1;\n\tbox->data"));
  EXPECT_THAT(lines_with(Role::kAnchor),
              testing::UnorderedElementsAre("\ttrace_call();", "\tbox->data = reserve(size);"));
  EXPECT_THAT(lines_with(Role::kSignature), ElementsAre("int store(struct box *box, int count)"));
  EXPECT_THAT(lines_with(Role::kFlow), Contains("\tint size = count * 4;"));
  EXPECT_THAT(lines_with(Role::kConsumer), ElementsAre("\treturn fill(box, count);"));
  EXPECT_THAT(lines_with(Role::kDefinition), Contains("\treturn 8;"));
}

TEST_F(Graphs, ASubgraphJoinsTheLinesRevisions) {
  const git::ObjectId second =
      script.commit("Edit", {{"a.c", replaced(kSource, "reserve(size)", "reserve(size - 1)")}});
  const TemporalGraph graph = build_temporal_graph(history, parses, analyse(kSource));
  const Subgraph& line = graph.sample.lines.at(0);

  std::vector<std::pair<git::ObjectId, std::string>> chain;
  for (size_t i = 0; i < line.nodes.size(); ++i) {
    if (line.nodes[i].corresponds) chain.emplace_back(graph.places[0][i].commit, line.nodes[i].text);
  }
  EXPECT_THAT(chain, ElementsAre(std::pair(git::ObjectId(), "box->data = reserve(size - 1);"),
                                 std::pair(second, "box->data = reserve(size - 1);"),
                                 std::pair(first, "box->data = reserve(size);")));
  std::set<std::tuple<EdgeType, std::string, std::string>> edges;
  for (const Edge& edge : line.edges) edges.emplace(edge.type, line.nodes[edge.from].text, line.nodes[edge.to].text);
  EXPECT_THAT(edges, IsSupersetOf(std::vector<std::tuple<EdgeType, std::string, std::string>>{
                         {EdgeType::kControl, "trace_call();", chain[0].second},
                         {EdgeType::kData, "int size = count * 4;", chain[0].second},
                         {EdgeType::kLineMap, chain[2].second, chain[1].second},
                         {EdgeType::kTemporalForward, chain[2].second, chain[1].second},
                         {EdgeType::kTemporalBackward, chain[1].second, chain[2].second}}));
}

TEST(Features, HaveDistinctNames) {
  const FeatureNames& all = feature_names();
  for (const auto* names : {&all.node, &all.line, &all.candidate, &all.link, &all.fix}) {
    EXPECT_EQ(std::set(names->begin(), names->end()).size(), names->size());
  }
}

}  // namespace
}  // namespace tracevic::evidence
