#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>

#include "base/file.h"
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
    const Findings::Line& best = found.root_cause_lines.at(0);
    EXPECT_THAT(std::tie(best.path, best.number, best.text, best.score, best.chain.at(0).commit.id),
                testing::FieldsAre("a.c", line["line"], line["text"], line["score"], line["chain"][0]["commit"]));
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
  // An older candidate may follow the answer.
  EXPECT_EQ(impact.introduced.at(0), analyzer.find(query).selected.at(0));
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

TEST_F(Library, AFixIsRankedOnceAndOnlyIfThatIsNeeded) {
  int rankings = 0;
  const Analyzer counting({.on_progress = [&](std::string_view stage, size_t done, size_t) {
    rankings += stage == "ranking" && done == 0 ? 1 : 0;
  }});
  const Investigation fix = counting.open(commit_fix("Fix an overrun"));
  EXPECT_THAT(fix.impact({{"v2"}}).tags, ElementsAre("v2"));
  EXPECT_EQ(rankings, 0);
  EXPECT_EQ(fix.findings_as("json"), run_tracevic({"find", "main", "-C", project.path(), "--format", "json"}).out);
  EXPECT_EQ(fix.impact_as("text", {}), run_tracevic({"affected", "main", "-C", project.path()}).out);
  EXPECT_EQ(fix.graph().size(), fix.findings().root_cause_lines.size());
  EXPECT_THAT(fix.findings_as("html"), HasSubstr("Skip the header"));
  EXPECT_EQ(rankings, 1);
}

TEST_F(Library, ACancelledCallCanBeMadeAgain) {
  bool is_cancelled = true;
  const Analyzer stoppable({.is_cancelled = [&] { return is_cancelled; }});
  const Investigation fix = stoppable.open(commit_fix("Fix an overrun"));
  EXPECT_THROW(fix.findings(), Cancelled);
  is_cancelled = false;
  expect_same_as_program(fix.findings(), "vulnerability");
}

TEST_F(Library, ABatchHandsOverEachResultAndCanBeCancelled) {
  commit_fix("Fix an overrun");
  const TemporaryFolder folder;
  const BatchOptions options{{folder.path() / "cases.csv", project.path().parent_path()}};
  const std::string repo = project.path().filename();
  write_file(options.cases.path, "id,repo,fix\na," + repo + ",main\nb," + repo + ",nowhere\n");
  std::vector<std::string> results;
  const auto keep = [&](std::string_view text) { results.emplace_back(text); };
  EXPECT_EQ(batch(analyzer, options, keep), 1);
  EXPECT_THAT(results.at(0), HasSubstr(second.hex()));
  EXPECT_THAT(results.at(1), HasSubstr("error"));
  EXPECT_THROW(batch(Analyzer({.is_cancelled = [] { return true; }}), options, keep), Cancelled);
}

TEST_F(Library, AnImpossibleOptionIsAnInvalidRequest) {
  EXPECT_THROW(analyzer.open({project.path(), {"main"}}).findings_as("pdf"), InvalidRequest);
  EXPECT_THROW(analyzer.open({.repository = project.path(), .fix = {"main"}, .ranking = {"tarot"}}), InvalidRequest);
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
