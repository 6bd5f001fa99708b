#include <csignal>

#include "base/text.h"
#include "dossier/parser_project.h"

namespace tracevic {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

class Bisect : public ParserProject {
 protected:
  /// A reproducer that logs each commit, runs `first`, and then reads the checked-out code.
  std::string script(const std::string& first = "", const std::string& when_flawed = "exit 1") const {
    return file("reproduce", "echo $TRACEVIC_COMMIT >> " + log() + "\necho noise\n" + first +
                                 "\ngrep -rq --include=*.c 'sizeof name' . && exit 0\n"
                                 "grep -rq --include=*.c NAME_SIZE_AT . || exit 0\n" +
                                 when_flawed + '\n');
  }
  std::string log() const { return outside.path() / "log"; }
  size_t logged_runs() const { return split(read_file(log()), '\n').size(); }
  static std::string at(const git::ObjectId& commit, const std::string& action) {
    return "[ $TRACEVIC_COMMIT = " + commit.hex() + " ] && " + action + '\n';
  }
};

TEST_F(Bisect, ConfirmsTheCauseAndLeavesTheRepositoryAndTheCacheAsTheyWere) {
  const auto listing = [&] { return run_program({"find", repo.path(), "-printf", "%p %s %T@\n"}).out; };
  const std::string before = listing();
  const Json result = json({"bisect", "main", "--", "sh", script("git tag -f seen; git gc -q")});
  EXPECT_EQ(result["selected"], Json::array({inducing.hex()}));
  EXPECT_EQ(result["bisect"]["confirmed"], true);
  EXPECT_EQ(result["bisect"]["runs"], logged_runs());
  EXPECT_THAT(read_file(log()), HasSubstr(root.hex()));
  EXPECT_EQ(listing(), before);
  EXPECT_TRUE(fs::is_empty(outside.path() / "cache/bisect"));
  EXPECT_THAT(tracevic({"bisect", "main", "--", "sh", script()}).out,
              testing::AllOf(HasSubstr("Introduced by (confirmed in "), testing::EndsWith("(\"Allow long names\")\n")));
}

TEST_F(Bisect, TheFixMayBeAPatch) {
  const std::string patch = file("fix.patch", repo.git({"diff", "main^", "main"}));
  const Json result = json({"bisect", patch, "--base", "v3", "--", "sh", script()});
  EXPECT_EQ(result["fix"], nullptr);
  EXPECT_EQ(result["selected"][0], inducing.hex());
  EXPECT_THAT(read_file(log()), testing::StartsWith(moved.hex() + "\n\n"));
}

TEST_F(Bisect, ACrashIsTheFlaw) {
  for (const char* crash : {"kill -SEGV $$", "sh -c 'kill -ABRT $$'; exit $?"})
    EXPECT_EQ(json({"bisect", "main", "--", "sh", script("ulimit -c 0", crash)})["selected"][0], inducing.hex());
}

TEST_F(Bisect, FindsACauseThatIsNoCandidateOnAMergedBranch) {
  repo.branch("side", root);
  const git::ObjectId cause = repo.commit("Turn it on", {{"enabled", "1"}});
  for (int i = 0; i < 20; ++i) repo.commit("Note", {{"NOTES", std::to_string(i)}});
  const git::ObjectId side = repo.head();
  repo.switch_to("main");
  repo.merge("Merge side", {side}, {{"enabled", "1"}});
  edit("Count less", "calls++", "calls--");
  const Json result =
      json({"bisect", "main", "--", "sh", "-c", "! test -e enabled || grep -rq --include=*.c calls-- ."});
  EXPECT_EQ(result["selected"][0], cause.hex());
  EXPECT_EQ(result["bisect"]["confirmed"], true);
}

TEST_F(Bisect, AnUntestableRevisionLeavesTheAnswerOpen) {
  const Json found = json({"bisect", "main", "--", "sh", script(at(inducing, "exit 125"))})["bisect"];
  EXPECT_EQ(found["confirmed"], false);
  EXPECT_THAT(found["suspects"], testing::UnorderedElementsAre(inducing.hex(), bystander.hex()));
  EXPECT_THAT(tracevic({"bisect", "main", "--", "sh", script(at(inducing, "exit 125"))}).out,
              testing::AllOf(HasSubstr("one of (not confirmed"), testing::Not(HasSubstr("Fixes:"))));
}

TEST_F(Bisect, RefusesACommandThatDoesNotTellTheFixFromTheFlaw) {
  for (const auto& [command, error] : {std::pair("true", "just before the fix, the command exited with status 0"),
                                       {"false", "with the fix, the command exited with status 1"},
                                       {"./absent", "could not be started"}}) {
    const ProgramRun run = tracevic({"bisect", "main", "--", command});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(error));
  }
  EXPECT_EQ(tracevic({"bisect", "main"}).status, 2);
}

TEST_F(Bisect, ResumesAfterAnInterruptionWithItsBuildInPlace) {
  const std::string command = script("echo run >> build.log\n" +
                                     at(root, "[ ! -e stopped ] && touch stopped && kill -TERM $PPID && sleep 600"));
  const std::vector<std::string> arguments{"bisect", "main", "--scratch", "work", "--", "sh", command};
  EXPECT_EQ(tracevic(arguments).status, 128 + SIGTERM);
  const Json result = json(arguments);
  EXPECT_EQ(result["selected"][0], inducing.hex());
  EXPECT_EQ(result["bisect"]["runs"], logged_runs() - 1);
  EXPECT_EQ(split(read_file(outside.path() / "work/tree/build.log"), '\n').size(), logged_runs());
}

TEST_F(Bisect, AnEditedScriptStartsAfresh) {
  const std::vector<std::string> arguments{"bisect", "main", "--", "sh", script(at(root, "exit 200"))};
  EXPECT_THAT(tracevic(arguments).err, HasSubstr("status 200"));
  file("reproduce", "[ $TRACEVIC_COMMIT = " + fix.hex() + " ]");
  EXPECT_EQ(json(arguments)["selected"][0], root.hex());
}

TEST_F(Bisect, TheUsersOwnScriptMayBeNamedFromWhereTheyStand) {
  fs::permissions(file("reproduce", "#!/bin/sh\n" + read_file(script())), fs::perms::owner_all);
  EXPECT_EQ(json({"bisect", "main", "--", "./reproduce"})["selected"][0], inducing.hex());
}

TEST_F(Bisect, NeverTakesOverAFolderThatHoldsOtherFiles) {
  EXPECT_THAT(tracevic({"bisect", "main", "--scratch", ".", "--", "sh", script()}).err, HasSubstr("neither empty nor"));
}

}  // namespace
}  // namespace tracevic
