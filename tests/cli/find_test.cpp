#include <gmock/gmock.h>

#include "base/file.h"
#include "report/json.h"
#include "support/history_fixture.h"
#include "support/program.h"
#include "support/random_history.h"

namespace tracevic::cli {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class Find : public HistoryFixture {
 protected:
  ProgramRun tracevic(std::vector<std::string> arguments) const {
    return run_tracevic(std::move(arguments), {{"TRACEVIC_CACHE_DIR", cache.path()}});
  }
  report::Json find_json(const git::ObjectId& fix) const {
    return report::Json::parse(
        tracevic({"find", fix.hex(), "-C", script.path(), "--format", "json", "--top", "0"}).out);
  }

  TemporaryFolder cache;
};

TEST_F(Find, PrintsTheVerdictTheTimelineAndATrailer) {
  start();
  const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)", "Save a byte");
  edit("malloc(length)", "malloc(length + 1)");
  const ProgramRun run = tracevic({"find", "main", "-C", script.path()});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::ContainsRegex("^[A-Za-z ]+ by \\([0-9>]+%\\)\n  " + inducing.short_hex() +
                                              "  2014-09-10  Save a byte\n"));
  EXPECT_THAT(run.out,
              HasSubstr("      edited\n      - payload = malloc(length + 1);\n      + payload = malloc(length);\n"));
  EXPECT_THAT(run.out, EndsWith("\nFixes: " + inducing.short_hex() + " (\"Save a byte\")\n"));
}

TEST_F(Find, WhatTheMessageDeclaresChangesOnlyDeclared) {
  const git::ObjectId innocent = start();
  const git::ObjectId parent = edit("malloc(length + 1)", "malloc(length)");
  const auto find_with = [&](const std::string& more) {
    script.branch("main", parent);
    report::Json result =
        find_json(script.commit("Fix an overflow\n\nIt is one byte.\n" + more, {{path, kHelpers + kReader}}));
    result.erase("fix");
    return result;
  };
  report::Json expected = find_with("");
  EXPECT_EQ(expected["declared"], report::Json::array());
  expected["declared"] = {innocent.hex()};
  EXPECT_EQ(find_with("\nFixes: " + innocent.short_hex() + " (\"Add the packet reader\")\n"), expected);
  EXPECT_EQ(find_with("Fixes: " + innocent.hex() + "\n"), expected);
}

TEST_F(Find, CommitsThatAreNoAncestorsChangeNothing) {
  start();
  edit("malloc(length + 1)", "malloc(length)");
  const git::ObjectId fix = edit("malloc(length)", "malloc(length + 1)");
  const report::Json before = find_json(fix);
  rename("payload", "body");
  tracevic({"index", "-C", script.path()});
  EXPECT_EQ(find_json(fix), before);
}

TEST_F(Find, OutputIsTheSameForAnyJobsWithOrWithoutAnIndex) {
  std::string lines;
  for (const git::ObjectId& id : write_random_history(script, 3, 40)) {
    lines += report::to_line({{"id", id.short_hex()}, {"repo", script.path().filename()}, {"fix", id.hex()}}) + '\n';
  }
  const auto batch = [&](const std::string& cases, const char* jobs) {
    write_file(cache.path() / "cases.jsonl", cases);
    return tracevic({"batch", cache.path() / "cases.jsonl", "--repos", script.path().parent_path(), "--top", "0",
                     "--stats", "--jobs", jobs});
  };
  const auto count = [](const ProgramRun& run, const char* counter) {
    return report::Json::parse(run.err.substr(run.err.find('{')))["counts"][counter];
  };

  // The second run adds to what the first has kept, and the third finds it all there.
  const size_t half = lines.find('\n', lines.size() / 2) + 1;
  const ProgramRun few = batch(lines.substr(half), "1");
  const ProgramRun many = batch(lines, "3");
  EXPECT_THAT(many.out, EndsWith(few.out));
  const ProgramRun again = batch(lines, "1");
  EXPECT_EQ(again.out, many.out);
  for (const char* counter : {"indexed_commits", "tree_diffs", "commit_diffs", "diffs"}) {
    EXPECT_GT(count(few, counter), 0) << counter;
    EXPECT_EQ(count(again, counter), 0) << counter;
  }

  std::filesystem::remove_all(cache.path() / "index");
  ASSERT_EQ(tracevic({"index", "-C", script.path()}).status, 0);
  const ProgramRun indexed = batch(lines, "2");
  EXPECT_EQ(indexed.out, many.out);
  EXPECT_EQ(count(indexed, "tree_diffs"), 0);
  EXPECT_LT(count(indexed, "diffs").get<int>() * 3, count(few, "diffs"));
}

}  // namespace
}  // namespace tracevic::cli
