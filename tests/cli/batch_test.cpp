#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>

#include "base/file.h"
#include "base/text.h"
#include "report/json.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Batch : public testing::Test {
 protected:
  Batch() {
    cause = project.commit("Add f", {{"a.c", "int f(int n) {\n  return table[n + 1];\n}\n"}});
    fix = project.commit("Fix an overrun", {{"a.c", "int f(int n) {\n  return table[n];\n}\n"}});
    create_directories(repos / "owner");
    create_directory_symlink(project.path(), repos / "one");
    create_directory_symlink(project.path(), repos / "owner/two");
    write_cases("a,one,main\nb,owner/two," + fix.short_hex() + "\nc,one,main\n");
  }

  void write_cases(const std::string& rows) const { write_file(cases, "id,repo,fix\n" + rows); }

  ProgramRun batch(std::vector<std::string> options = {}, const Environment& extra = {}) const {
    options.insert(options.begin(), {"batch", cases, "--repos", repos});
    return run_tracevic(options, extra);
  }

  static std::vector<report::Json> values_of(const std::string& key, const std::string& results) {
    std::vector<report::Json> values;
    for (const std::string_view line : split(results, '\n'))
      values.push_back(report::Json::parse(line).value(key, report::Json()));
    return values;
  }

  /// Expects the run to stop with this cause and leave the output file alone.
  void expect_refusal(std::vector<std::string> options, const std::string& why) const {
    const std::string before = read_file(output);
    options.insert(options.end(), {"-o", output});
    const ProgramRun run = batch(options);
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(why));
    EXPECT_EQ(read_file(output), before);
  }

  ScriptedRepository project;
  git::ObjectId cause, fix;
  TemporaryFolder folder;
  const std::filesystem::path repos = folder.path() / "repos";
  const std::filesystem::path cases = folder.path() / "cases.csv";
  const std::filesystem::path output = folder.path() / "results";
};

TEST_F(Batch, PrintsTheSameInOrderForAnyJobs) {
  const ProgramRun run = batch({"--jobs", "1"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(values_of("id", run.out), ElementsAre("a", "b", "c"));
  EXPECT_THAT(values_of("selected", run.out), testing::Each(report::Json::array({cause.hex()})));
  EXPECT_EQ(batch({"--jobs", "4"}).out, run.out);
}

TEST_F(Batch, GoesOnAfterBadCases) {
  write_cases("a,one\nb,absent,main\nc,one,--all\nd,../repos/one,main\ne,one,https://example.org/r/commit/" +
              fix.hex());
  const ProgramRun run = batch();
  EXPECT_EQ(run.status, 1);
  const std::vector<report::Json> errors = values_of("error", run.out);
  ASSERT_EQ(errors.size(), 5);
  EXPECT_EQ(errors[0], "line 2: it has no `fix`");
  EXPECT_THAT(errors[1].dump(), HasSubstr("no such folder"));
  EXPECT_THAT(errors[2].dump(), HasSubstr("names no single commit"));
  EXPECT_THAT(errors[3].dump(), HasSubstr("inside --repos"));
  EXPECT_EQ(values_of("fix", run.out)[4], fix.hex());
}

TEST_F(Batch, NeverFallsThroughToAnotherRepository) {
  create_directories(project.path() / "plain");
  create_directories(project.path() / "broken/.git");
  write_cases("a,one/plain,main\nb,one/broken,main\nc,one,main\n");
  ScriptedRepository other;
  other.commit("Unrelated", {{"b.c", "int b;\n"}});
  for (const Environment& extra : {Environment(), Environment{{"GIT_DIR", other.path() / ".git"}}})
    EXPECT_THAT(values_of("fix", batch({}, extra).out), ElementsAre(report::Json(), report::Json(), fix.hex()));
}

TEST_F(Batch, ContinuesFromAnyCut) {
  for (const char* format : {"jsonl", "pyszz"}) {
    const std::string whole = batch({"--format", format}).out;
    const size_t line = whole.find('\n');
    for (const size_t cut : {size_t{0}, size_t{1}, size_t{4}, line - 1, line, line + 1, line + 2, line + 30,
                             whole.size() - 1, whole.size()}) {
      write_file(output, whole.substr(0, cut));
      EXPECT_EQ(batch({"--format", format, "-o", output}).status, 0);
      EXPECT_EQ(read_file(output), whole) << format << " cut at " << cut;
    }
  }
}

TEST_F(Batch, KeepsFinishedCasesAndTriesFailedOnesAgain) {
  write_cases("a,one,main\nb,late,main\n\"c,one,main\nd,one,main\n");
  EXPECT_EQ(batch({"-o", output}).status, 1);
  write_file(output, replaced(read_file(output), "Add f", "Kept"));
  create_directory_symlink(project.path(), repos / "late");
  write_cases("a,one,main\nb,late,main\nc,one,main\nd,one,main\n");
  EXPECT_EQ(batch({"-o", output}).status, 0);
  EXPECT_EQ(read_file(output), replaced(batch().out, "Add f", "Kept"));
}

TEST_F(Batch, RefusesAnotherRunsFile) {
  ASSERT_EQ(batch({"-o", output}).status, 0);
  expect_refusal({"--top", "1"}, "line 1 was made with");
  expect_refusal({"--kind", "bug"}, "line 1 was made with");
  expect_refusal({"--format", "pyszz"}, "line 1 is not a result in this format");
  expect_refusal({"--shard", "1/2"}, "line 2 is for 'b', which is not a case of this run");
  write_cases("a,one," + cause.hex() + "\n");
  expect_refusal({}, "line 1 is for another repository or fix");
}

TEST_F(Batch, RefusesAFileThatHoldsSomethingElse) {
  for (const char* text : {"notes", "notes\n", R"({"id":"a","repo":"one","fix":"main"})", R"([{"id":"a"}])"}) {
    write_file(output, text);
    for (const char* format : {"jsonl", "pyszz"}) expect_refusal({"--format", format}, "line 1 is not a result");
  }
}

TEST_F(Batch, RefusesAFileInUse) {
  const int held = open(output.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600);
  ASSERT_EQ(flock(held, LOCK_EX), 0);
  expect_refusal({}, "another run is writing");
  close(held);
}

TEST_F(Batch, ShardsByRepository) {
  EXPECT_THAT(values_of("id", batch({"--shard", "1/2"}).out), ElementsAre("a", "c"));
  EXPECT_THAT(values_of("id", batch({"--shard", "2/2"}).out), ElementsAre("b"));
  EXPECT_EQ(batch({"--shard", "4/4", "--format", "pyszz"}).out, "[]\n");
  EXPECT_EQ(batch({"--shard", "0/2"}).status, 2);
}

TEST_F(Batch, ReadsAndWritesPyszzFiles) {
  write_file(cases, R"([
    {"id": 7, "repo_name": "owner/two", "fix_commit_hash": "main", "earliest_issue_date": "2020-01-01T00:00:00"},
    {"repo_name": "one", "fix_commit_hash": "main", "best_scenario_issue_date": "2001-01-01", "language": ["c"]},
    {"repo_name": "owner/two", "fix_commit_hash": "main"}])");
  const report::Json plain = report::Json::parse(batch({"--format", "pyszz"}).out);
  EXPECT_EQ(plain[0]["id"], 7);
  EXPECT_EQ(plain[1]["language"][0], "c");
  EXPECT_EQ(plain[1]["inducing_commit_hash"], report::Json::array({cause.hex()}));

  const report::Json filtered = report::Json::parse(batch({"--format", "pyszz", "--issue-date-filter"}).out);
  EXPECT_EQ(filtered[0]["inducing_commit_hash"], report::Json::array({cause.hex()}));
  EXPECT_EQ(filtered[1]["inducing_commit_hash"], report::Json::array());
  EXPECT_THAT(filtered[2]["error"].dump(), HasSubstr("no `earliest_issue_date`"));
}

TEST_F(Batch, FindTakesALinkToo) {
  const ProgramRun run = run_tracevic({"find", "https://example.org/r/commit/" + fix.hex(), "-C", project.path()});
  EXPECT_THAT(run.out, HasSubstr("Fixes: " + cause.short_hex()));
}

}  // namespace
}  // namespace tracevic::cli
