#include <gmock/gmock.h>

#include "base/file.h"
#include "report/json.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic::cli {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Case 1 is right at once, 2 at the second try, 3 fails, and 4 has no result.
constexpr std::string_view kCases = R"({"id":1,"repo":"x","fix":"f","inducing":["AAAA"],"affected":["v1","v2"]}
{"id":2,"repo":"x","fix":"f","inducing":["bbbb","cccc"],"rejected":["dddd"],"affected":["v1"]}
{"id":3,"repo":"y","fix":"f","inducing":["eeee"]}
{"id":4,"repo":"y","fix":"f","inducing":["ffff"]}
)";
constexpr std::string_view kResults =
    R"({"id":2,"ranking":[{"commit":"dddd00","probability":0.5},{"commit":"bbbb00"}],"selected":["dddd00","bbbb00"],)"
    R"("root_cause_lines":[{"chain":[{"commit":"dddd00"}]},{"chain":[{"commit":"bbbb00"},{"commit":"cccc00"}]}],)"
    R"("affected":["v1","rc"]})"
    "\n"
    R"({"id":1,"ranking":[{"commit":"aaaa00","probability":0.9}],"selected":["aaaa00"],)"
    R"("root_cause_lines":[{"chain":[{"commit":"aaaa00"}]},{"chain":[{"commit":"aaaa00"}]}],"affected":["v1"]})"
    "\n"
    R"({"id":3,"error":"no such folder"})"
    "\n";

class Eval : public testing::Test {
 protected:
  Eval() {
    write("cases", kCases);
    write("ours.jsonl", kResults);
    write("theirs.json", R"([{"id":4,"repo_name":"y","fix_commit_hash":"f","inducing_commit_hash":["ffff00"]}])");
  }

  void write(const std::string& name, std::string_view text) const { write_file(folder.path() / name, text); }
  ProgramRun eval(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"eval", "cases", "ours.jsonl"});
    return run_tracevic(arguments, {}, folder.path());
  }
  report::Json figures(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(), {"--format", "json"});
    return report::Json::parse(eval(arguments).out);
  }
  static report::Json scores(double precision, double recall, double f1, double f2) {
    return {{"precision", precision}, {"recall", recall}, {"f1", f1}, {"f2", f2}};
  }

  TemporaryFolder folder;
};

TEST_F(Eval, ScoresCommits) {
  const report::Json all = figures();
  EXPECT_EQ(all["cases"], 4);
  EXPECT_EQ(all["answered"], 2);
  EXPECT_EQ(all["hit@1"], 0.25);
  EXPECT_EQ(all["hit@any"], 0.5);
  EXPECT_EQ(all["top1"], scores(0.5, 0.2, 0.286, 0.227));
  EXPECT_EQ(all["selected"], scores(0.667, 0.4, 0.5, 0.435));
  EXPECT_EQ(all["calibration_error"], 0.3);
  EXPECT_EQ(all["sure_share"], 0.25);
  EXPECT_EQ(all["sure_precision"], 1);
  EXPECT_EQ(figures({"--count-rejected"})["hit@1"], 0.5);
  EXPECT_THAT(eval({}).err, HasSubstr("lacks 1 of the 4 cases"));
}

TEST_F(Eval, ScoresLinesByTheirChains) {
  const report::Json lines = figures()["lines"];
  EXPECT_EQ(lines["hit@1"], 0.25);
  EXPECT_EQ(lines["hit@2"], 0.5);
  EXPECT_EQ(lines["top2"], scores(0.75, 0.6, 0.667, 0.625));
}

TEST_F(Eval, JudgesReleasesOnTheKnownTags) {
  EXPECT_EQ(figures()["releases"]["exact"], 0);
  write("tags.json", R"({"x":["v1","v2"]})");
  const report::Json releases = figures()["releases"];
  EXPECT_EQ(releases["cases"], 2);
  EXPECT_EQ(releases["exact"], 0.5);
  EXPECT_EQ(releases["precision"], 1);
}

TEST_F(Eval, SetsFilesAndRepositoriesSideBySide) {
  const report::Json all = figures({"theirs.json", "--by-repo"});
  EXPECT_EQ(all["ours"]["x"]["hit@3"], 1);
  EXPECT_EQ(all["theirs"]["y"]["hit@3"], 0.5);
  const std::string table = eval({"theirs.json", "--bootstrap", "0"}).out;
  EXPECT_THAT(table, ContainsRegex("^ +ours +theirs\n"));
  EXPECT_THAT(table, ContainsRegex("\nselected/precision +0.667 +1.000\n"));
  EXPECT_THAT(table, ContainsRegex("\nsure_share +0.250 +-\n"));
}

TEST_F(Eval, IntervalsAreSeededAndAsWideAsTheBinomialSays) {
  std::string cases;
  std::string results;
  for (int id = 0; id < 400; ++id) {
    cases += report::to_line({{"id", id}, {"repo", "x"}, {"fix", "f"}, {"inducing", "aaaa"}}) + '\n';
    results += report::to_line({{"id", id}, {"ranking", {id % 2 == 0 ? "aaaa" : "bbbb"}}}) + '\n';
  }
  write("cases", cases);
  write("ours.jsonl", results);
  const report::Json interval = figures()["intervals"]["hit@1"];
  EXPECT_NEAR(interval[0], 0.5 - 1.96 * 0.025, 0.01);
  EXPECT_NEAR(interval[1], 0.5 + 1.96 * 0.025, 0.01);
  EXPECT_EQ(figures({"--bootstrap", "9"}), figures({"--bootstrap", "9"}));
  EXPECT_NE(figures({"--bootstrap", "9", "--seed", "2"}), figures({"--bootstrap", "9"}));
}

TEST_F(Eval, ReportsABadRowAndGoesOn) {
  const std::string clean = eval({}).out;
  write("cases", std::string(kCases) + "{\"id\": \"z\"}\n");
  write("ours.jsonl", "oops\n" + std::string(kResults));
  const ProgramRun run = eval({});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, clean);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("it has no `repo`"), HasSubstr("line 1: it is not valid JSON")));
}

TEST_F(Eval, NamesWhatItCannotScore) {
  for (const auto& [results, why] :
       {std::pair(std::string(kResults) + std::string(kResults), "line 4: a second result"),
        {std::string(kResults) + "{\"id\":", "line 4: it is not valid JSON"},
        {std::string(kCases), "line 1: it has no `ranking`"}}) {
    write("ours.jsonl", results);
    EXPECT_THAT(eval({}).err, HasSubstr(why));
  }
  write("cases", "id,repo,fix\na,x,f\n");
  EXPECT_THAT(eval({}).err, HasSubstr("the case 'a' has no `inducing` commit"));
  write("cases", "id,repo,fix,inducing\na,x,f,v1.0\n");
  EXPECT_EQ(eval({}).status, 1);
}

}  // namespace
}  // namespace tracevic::cli
