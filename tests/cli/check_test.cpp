#include "base/text.h"
#include "cli/clone_fixture.h"
#include "report/json.h"

namespace tracevic::cli {
namespace {

using report::Json;
using testing::HasSubstr;

class Check : public testing::Test {
 protected:
  void vendor(const std::string& path, const std::string& size) const {
    create_directories((tree / path).parent_path());
    write_file(tree / path, reader_code(size, 7));
  }

  ProgramRun check(const std::string& format) const {
    return run_tracevic({"check", source.fix.hex(), "-C", source.script.path(), "--tree", tree, "--format", format});
  }

  CloneSource source;
  const fs::path tree = source.folder.path() / "tree";
};

TEST_F(Check, ExitsWithThreeUnlessTheTreeIsClear) {
  create_directories(tree);
  EXPECT_EQ(check("json").status, 0);
  EXPECT_EQ(Json::parse(check("json").out)["tree"]["status"], "absent");

  vendor("new/net.c", "length + 1");
  EXPECT_EQ(check("json").status, 0);
  EXPECT_EQ(Json::parse(check("json").out)["tree"]["status"], "fixed");

  vendor("old/net.c", "length");
  const ProgramRun run = check("json");
  EXPECT_EQ(run.status, 3);
  const Json found = Json::parse(run.out)["tree"];
  EXPECT_EQ(found["status"], "vulnerable");
  EXPECT_EQ(found["sites"][0]["path"], "old/net.c");
  EXPECT_EQ(found["sites"][0]["line"], 6);
  EXPECT_THAT(check("text").out, HasSubstr("old/net.c:6, in read_packet"));
}

TEST_F(Check, SarifNamesOnlyTheCopiesThatLackTheFix) {
  vendor("new/net.c", "length + 1");
  vendor("old copy/net.c", "length");
  const Json results = Json::parse(check("sarif").out)["runs"][0]["results"];
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0]["level"], "error");
  EXPECT_EQ(results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "old%20copy/net.c");
}

TEST_F(Check, AMissingTreeIsAnErrorAndNoAllClear) {
  const ProgramRun run = check("json");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr(tree.string()));
}

TEST_F(Check, BatchGivesEachCaseItsOwnStatus) {
  source.script.commit("Add a table", {{"t.c", "int pick(int slot) {\n  return table[slot + 1];\n}\n"}});
  source.script.commit("Fix the table", {{"t.c", "int pick(int slot) {\n  return table[slot];\n}\n"}});
  vendor("net.c", "length");
  const fs::path cases = source.folder.path() / "cases.csv";
  create_directory_symlink(source.script.path(), source.folder.path() / "one");
  write_file(cases, "id,repo,fix\na,one,main\nb,one,nothing\nc,one," + source.fix.hex() + "\n");
  const ProgramRun run = run_tracevic({"batch", cases, "--repos", source.folder.path(), "--tree", tree});
  const std::vector<std::string_view> lines = split(run.out, '\n');
  ASSERT_EQ(lines.size(), 3) << run.err;
  EXPECT_EQ(Json::parse(lines[0])["tree"]["status"], "absent");
  EXPECT_TRUE(Json::parse(lines[1]).contains("error"));
  EXPECT_EQ(Json::parse(lines[2])["tree"], Json::parse(check("json").out)["tree"]);
}

}  // namespace
}  // namespace tracevic::cli
