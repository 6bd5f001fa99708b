#include <gmock/gmock.h>

#include "base/file.h"
#include "base/text.h"
#include "report/json.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Mine : public testing::Test {
 protected:
  git::ObjectId commit(const std::string& trailers, const std::string& path = "a.c") {
    return project.commit("Change\n\n" + trailers, {{path, "int a = " + std::to_string(++edits) + ";\n"}});
  }
  static std::string fixes(const git::ObjectId& id) { return "Fixes: " + id.short_hex() + " (\"Change\")\n"; }

  std::vector<git::ObjectId> mined(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"mine", "-C", project.path()});
    const ProgramRun run = run_tracevic(options);
    EXPECT_EQ(run.status, 0) << run.err;
    std::vector<git::ObjectId> ids;
    for (const std::string_view line : split(run.out, '\n'))
      ids.push_back(git::ObjectId::from_git(report::Json::parse(line)["fix"].get<std::string>()));
    return ids;
  }

  ScriptedRepository project;
  int edits = 0;
  const git::ObjectId cause = commit("");
};

TEST_F(Mine, WritesCasesThatBatchAndEvalTake) {
  const git::ObjectId other = commit("");
  const git::ObjectId fix = commit(fixes(other) + fixes(cause) + fixes(other) + "Fixes: #12\n");
  const TemporaryFolder folder;
  create_directory_symlink(project.path(), folder.path() / "linked");
  const auto run = [&](const std::vector<std::string>& arguments) {
    return run_tracevic(arguments, {}, folder.path());
  };
  ASSERT_EQ(run({"mine", "-C", "linked/", "-o", "cases"}).status, 0);
  EXPECT_EQ(report::Json::parse(read_file(folder.path() / "cases")),
            (report::Json{{"id", "linked-" + fix.short_hex()},
                          {"repo", "linked"},
                          {"fix", fix.hex()},
                          {"kind", "bug"},
                          {"inducing", {other.hex(), cause.hex()}}}));
  ASSERT_EQ(run({"batch", "cases", "--repos", ".", "--method", "b-szz", "-o", "results"}).status, 0);
  EXPECT_EQ(report::Json::parse(run({"eval", "cases", "results", "--format", "json"}).out)["selected"]["recall"], 0.5);

  EXPECT_THAT(run({"mine", "-C", "linked", "-o", "results"}).err, HasSubstr("already exists"));
  EXPECT_EQ(run({"mine", "-C", "linked", "-o", "results", "--force"}).status, 0);
}

TEST_F(Mine, NeedsEveryTrailerToNameAnAncestor) {
  project.branch("side", cause);
  const git::ObjectId side = commit("", "side.c");
  project.switch_to("main");
  commit(fixes(cause) + fixes(side));
  commit(fixes(cause) + "Fixes: 0123456789ab (\"Elsewhere\")\n");
  commit("This reverts commit " + cause.hex() + ".\n");
  project.merge("Merge\n\n" + fixes(cause), {side}, {{"a.c", "int merged;\n"}});
  const git::ObjectId after_merge = commit(fixes(side));
  EXPECT_THAT(mined(), ElementsAre(after_merge));
  EXPECT_THAT(mined({"side"}), IsEmpty());
}

TEST_F(Mine, NeedsAChangeToAnExistingSource) {
  commit(fixes(cause), "new.c");
  commit("", "run.rb");
  const git::ObjectId script = commit(fixes(cause), "run.rb");
  EXPECT_THAT(mined(), IsEmpty());
  EXPECT_THAT(mined({"--any-language"}), ElementsAre(script));
}

TEST_F(Mine, ReadsCausesNamedInSentences) {
  project.commit("Squashed (#7)", {{"a.py", "a = 1\n"}});
  commit("Change-Id: I0123456789abcdef\n", "a.py");
  project.branch("topic", project.head());
  const git::ObjectId only = commit("", "b.c");
  project.switch_to("main");
  project.merge("Merge pull request #8 from a/topic", {only}, {});
  project.switch_to("topic");
  commit("", "b.c");
  const git::ObjectId second = commit("", "b.c");
  project.switch_to("main");
  project.merge("Merge pull request #9 from a/topic", {second}, {});
  std::vector<git::ObjectId> expected;
  for (const std::string& name : {cause.short_hex(), std::string("#7"), std::string("I0123456789"), std::string("#8")})
    expected.push_back(commit("This is a regression in " + name + ".\n", "a.py"));
  commit("This is a regression in #9.\n", "a.py");
  commit("Fixes: crash found by fuzzing at " + cause.hex() + "\n", "a.py");
  EXPECT_EQ(mined(), expected);
}

TEST_F(Mine, SplitsAtADateWithNothingLostOrShared) {
  const git::ObjectId early = commit(fixes(cause));
  const git::ObjectId late = commit(fixes(cause));
  const std::string date = project.git({"show", "--no-patch", "--format=%cI", late.hex()});
  EXPECT_THAT(mined({"--until", date}), ElementsAre(early));
  EXPECT_THAT(mined({"--since", date}), ElementsAre(late));
  EXPECT_EQ(run_tracevic({"mine", "--since", "01/02/2024"}).status, 2);
}

}  // namespace
}  // namespace tracevic::cli
