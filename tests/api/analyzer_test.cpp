#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>

#include "support/program.h"
#include "support/scripted_repository.h"
#include "tracevic/tracevic.h"

namespace tracevic {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string source(const std::string& index) {
  return "int f(int n) {\n  return table[" + index + "];\n}\n";
}

class Library : public testing::Test {
 protected:
  Library() {
    first = project.commit("Add f", {{"a.c", source("n")}});
    project.tag("v1", first);
    second = project.commit("Skip the header", {{"a.c", source("n + 1")}});
    project.tag("v2", second);
    project.branch("stable", second);
    project.switch_to("main");
  }

  Query commit_fix(const std::string& message) {
    project.tag("v3", project.commit(message, {{"a.c", source("(n + 1) % 8")}}));
    return {project.path(), {"main"}};
  }

  void expect_same_as_program(const Findings& found, const std::string& kind) const {
    const ProgramRun run = run_tracevic({"find", "main", "-C", project.path(), "--format", "json", "--kind", kind});
    const auto expected = nlohmann::json::parse(run.out);
    ASSERT_EQ(found.ranking.size(), 2);
    for (size_t i = 0; i < found.ranking.size(); ++i) {
      const auto& entry = expected["ranking"][i];
      EXPECT_EQ(entry["commit"], found.ranking[i].commit);
      EXPECT_EQ(entry["probability"], found.ranking[i].probability);
      EXPECT_EQ(entry["subject"], found.ranking[i].subject);
      EXPECT_EQ(entry["date"], found.ranking[i].date);
      EXPECT_EQ(entry["evidence"][0]["text"], found.ranking[i].evidence.at(0));
    }
    EXPECT_EQ(nlohmann::json(found.selected), expected["selected"]);
    const auto& line = expected["root_cause_lines"][0];
    EXPECT_THAT(found.root_cause_lines.at(0), testing::FieldsAre("a.c", line["line"], line["text"], line["score"]));
  }

  ScriptedRepository project;
  git::ObjectId first, second;
  const Analyzer analyzer;
};

TEST_F(Library, FindsWhatTheProgramDoes) {
  Query query = commit_fix("Fix an overrun");
  expect_same_as_program(analyzer.find(query), "vulnerability");
  query.is_vulnerability = false;
  expect_same_as_program(analyzer.find(query), "bug");
  query.top = 1;
  EXPECT_EQ(analyzer.find(query).ranking.size(), 1);
}

TEST_F(Library, AffectedRestsOnTheRankersAnswer) {
  const Query query = commit_fix("Fix an overrun");
  const Impact impact = analyzer.affected(query);
  EXPECT_EQ(impact.introduced, analyzer.find(query).selected);
  EXPECT_THAT(impact.tags, testing::AllOf(testing::Contains("v2"), testing::Not(testing::Contains("v3"))));
  EXPECT_THAT(impact.branches, ElementsAre("stable"));
}

TEST_F(Library, AGivenCommitOverridesATrailer) {
  const Query query = commit_fix("Fix an overrun\n\nFixes: " + first.short_hex() + " (\"Add f\")");
  EXPECT_THAT(analyzer.find(query).declared, ElementsAre(first.hex()));
  EXPECT_THAT(analyzer.affected(query).introduced, ElementsAre(first.hex()));
  const Impact impact = analyzer.affected(query, {"v2"});
  EXPECT_THAT(impact.introduced, ElementsAre(second.hex()));
  EXPECT_THAT(impact.tags, ElementsAre("v2"));
}

TEST_F(Library, ThreadsShareAnAnalyzer) {
  const Query query = commit_fix("Fix an overrun");
  std::vector<std::future<Findings>> results(4);
  for (auto& result : results) result = std::async(std::launch::async, [&] { return analyzer.find(query); });
  for (auto& result : results) expect_same_as_program(result.get(), "vulnerability");
}

TEST_F(Library, EveryErrorIsAFailure) {
  const TemporaryFolder empty;
  const auto find = [&](const Query& query) { return [this, query] { analyzer.find(query); }; };
  EXPECT_THAT(find({project.path(), {"nowhere"}}), ThrowsMessage<Failure>(HasSubstr("nowhere")));
  EXPECT_THAT(find({project.path(), {}}), ThrowsMessage<Failure>(HasSubstr("no fix")));
  EXPECT_THAT(find({empty.path(), {"main"}}),
              testing::Throws<Failure>(testing::Property(&Failure::hint, testing::Not(testing::IsEmpty()))));
  EXPECT_THROW(analyzer.affected({project.path(), {"main"}}, {"nowhere"}), Failure);
  EXPECT_THROW(Analyzer({.model = empty.path() / "absent"}), Failure);
}

}  // namespace
}  // namespace tracevic
