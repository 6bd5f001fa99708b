// Lists of links, cloning, tables and shards.

#include "base/text.h"
#include "records/project.h"

namespace tracevic::cli {
namespace {

class Lists : public Project {
 protected:
  Lists() {
    history({"1.9", "+", "1.10", "-", "1.11"});
    create_directory(repos);
    create_directory_symlink(repo.path(), repos / "r");
  }
  ProgramRun batch(const std::string& rows, std::vector<std::string> options = {},
                   const Environment& extra = {}) const {
    write_file(scratch.path() / "cases", rows);
    options.insert(options.begin(), {"batch", scratch.path() / "cases", "--repos", repos});
    return run_tracevic(options, extra, scratch.path());
  }

  const fs::path repos = scratch.path() / "repos", output = scratch.path() / "output";
};

TEST_F(Lists, FindARepositoryByItsLastNameOrCloneIt) {
  const auto link = [&](const std::string& name) {
    return "https://example.invalid/o/" + name + "/commit/" + fix.hex() + '\n';
  };
  EXPECT_EQ(Json::parse(batch(link("r")).out)["selected"][0], cause.hex());
  EXPECT_THAT(batch(link("s")).out, HasSubstr("--clone would fetch it"));

  create_directory(scratch.path() / "site");
  create_directory_symlink(repo.path(), scratch.path() / "site/s");
  const Environment local{{"GIT_CONFIG_COUNT", "1"},
                          {"GIT_CONFIG_VALUE_0", "https://example.invalid/o/"},
                          {"GIT_CONFIG_KEY_0", "url.file://" + scratch.path().string() + "/site/.insteadOf"}};
  const ProgramRun result = batch(link("s") + link("gone") + link("s"), {"--clone", "--jobs", "3"}, local);
  EXPECT_THAT(split(result.out, '\n'),
              ElementsAre(HasSubstr(cause.hex()), HasSubstr("cannot clone"), HasSubstr(cause.hex())));
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(repos / "o"), {}), ElementsAre(repos / "o/s"));
  EXPECT_THAT(batch("project,repo_url,hash\np,ext::true,abcd\n", {"--clone"}).out,
              HasSubstr("no https, git, ssh or file"));
}

TEST_F(Lists, NeverReadAFileThatACaseNames) {
  write_file(output, repo.git({"diff", "1.10", "1.11"}));
  EXPECT_THAT(batch("repo,fix\nr," + output.string() + '\n').out, HasSubstr("names no single commit"));
}

TEST_F(Lists, ATableHasNoFormulasAndIsContinuedFromAnyCut) {
  const std::string rows = "id,repo,fix,introduced\n\"=HYPERLINK(\"\"x\"\")\",r," + fix.hex() + ',' + cause.hex() +
                           "\n@b,r,none\n007,r,main~1\n";
  const std::vector<std::string> options{"--format", "csv", "--affected", "-o", output};
  const std::string whole = batch(rows, {"--format", "csv", "--affected", "-o", "-"}).out;
  EXPECT_FALSE(exists(scratch.path() / "-"));
  const std::vector<std::string_view> lines = split(whole, '\n');
  EXPECT_THAT(lines, ElementsAre(testing::StartsWith("\ufeffid,repo,fix,selected,"),
                                 AllOf(testing::StartsWith("\"'=HYPERLINK(\"\"x\"\")\",\"r\","),
                                       HasSubstr(",\"1.10, fixed in 1.11\",\"'1.10\",")),
                                 testing::StartsWith("\"'@b\","), testing::StartsWith("\"'007\",")));
  const size_t header = lines[0].size() + 1;
  for (const size_t cut :
       {size_t{2}, header - 1, header, header + 9, header + lines[1].size(), whole.size() - 9, whole.size()}) {
    write_file(output, whole.substr(0, cut));
    batch(rows, options);
    EXPECT_EQ(read_file(output), whole) << cut;
  }
  EXPECT_THAT(batch(rows, {"--format", "csv", "-o", output}).err, HasSubstr("was made with"));
  write_file(output, "my,notes\n");
  EXPECT_THAT(batch(rows, options).err, HasSubstr("is not a result"));
}

TEST_F(Lists, ShardsOfOneRepositoryJoinToTheWhole) {
  const std::string rows = "id,repo,fix\na,r,main~1\nb,r,main~1\nc,r,main~1\n";
  for (const std::string format : {"jsonl", "csv"}) {
    std::string joined;
    for (const char* shard : {"4/5", "3/5", "1/5", "2/5", "1/5", "5/5"})
      joined += batch(rows, {"--format", format, "--shard", shard}).out;
    write_file(output, joined);
    EXPECT_THAT(batch(rows, {"--format", format, "-o", output}).err, HasSubstr("already holds 3 of the 3"));
    EXPECT_EQ(read_file(output), batch(rows, {"--format", format}).out);
  }
}

TEST_F(Lists, AShardThatKeptItsRepositoryWholeIsFinishedSo) {
  const std::string rows = "id,repo,fix\na,r,main~1\nb,r,main~1\nc,r,main~1\nd,r,main~1\n";
  const std::string whole = batch(rows).out;
  write_file(output, whole.substr(0, whole.size() - 20));
  EXPECT_EQ(batch(rows, {"--shard", "1/2", "-o", output}).status, 0);
  EXPECT_EQ(read_file(output), whole);
}

}  // namespace
}  // namespace tracevic::cli
