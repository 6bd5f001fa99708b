// Histories in which a message, a subject or a limit suggests "fixed" while the code has the flaw.

#include "base/error.h"
#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string seeker(const std::string& name, const std::string& target) {
  return "int " + name +
         "(struct reader *reader, long to)\n{\n    note_seek(reader->log, to);\n    return jump(reader->file, " +
         target + ", FROM_START);\n}\n";
}
const std::string kSafeTarget = "clamp(to, reader->size)";

class Safety : public Project {
 protected:
  std::string picked() const { return "Harden\n\n(cherry picked from commit " + fix.hex() + ")"; }

  /// The fix changes the reader and these files. It is in v1.2, and the current branch forks before it at v1.1.
  void fix_with(const std::vector<std::string>& names) {
    Files flawed;
    Files fixed;
    for (const std::string& name : names) {
      flawed["src/" + name + ".c"] = seeker(name, "to");
      fixed["src/" + name + ".c"] = seeker(name, kSafeTarget);
    }
    repo.commit("Add seeking", flawed);
    introduce();
    fork = release("v1.1");
    fixed[path] = replaced(text(), kFix.from, kFix.to);
    fix = repo.commit("Check lengths and targets", fixed);
    release("v1.2");
    repo.branch("stable", fork);
  }

  git::ObjectId fork;
};

TEST_F(Safety, HalfOfAFixIsNoFix) {
  fix_with({"seek"});
  change(picked(), {kFix});
  release("v1.1.1");
  repo.branch("quiet", fork);
  change("Harden", {kFix});
  release("v1.1.2");
  repo.switch_to("main");
  repo.commit("Allow seeking past the end", {{"src/seek.c", seeker("seek", "to")}});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1", "v1.1.2", "v1.3"));
}

TEST_F(Safety, APickThatKeepsOnlyTheTestIsNoFix) {
  fork_after_flaw();
  repo.commit(picked(), {{"tests/long.c", "int main(void) { return read_long(); }\n"}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Safety, ACheckThatIsDeletedOrDisabledLaterIsGone) {
  fork_after_flaw();
  repo.switch_to("main");
  change("Count chunks", {kFix.undone(), kLineBeside});
  release("v1.3");
  repo.branch("other", fix);
  change("Try without", {{"    if (length >", "#if 0\n    if (length >"}, {kFix.from, "#endif\n" + kFix.from}});
  release("v1.4");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.3", "v1.4"));
}

TEST_F(Safety, AnEarlierFixWithTheSameStockSubjectIsNoCopy) {
  const std::string subject = "Merge commit from fork";
  introduce();
  const git::ObjectId start = release("v1.1");
  fix = change(subject, {kFix});
  repo.days_between_commits = 1;
  repo.branch("stable", start);
  change(subject,
         {{kFix.from, "    if (length == 0)\n        return report_error(reader, ERROR_EMPTY);\n" + kFix.from}});
  release("v1.1.1");
  EXPECT_THAT(status_of("v1.1.1"), testing::AnyOf(Status::kAffected, Status::kUnknown));
}

TEST_F(Safety, AFileThatIsDeletedAndRestoredIsAffectedAgain) {
  fork_after_flaw();
  const std::string flawed = text();
  const git::ObjectId removal = repo.commit("Drop the reader", {{path, std::nullopt}});
  release("v1.1.1");
  repo.commit("Revert\n\nThis reverts commit " + removal.hex() + ".", {{path, flawed}});
  release("v1.1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.2"));
}

TEST_F(Safety, EveryFileOfALargeFixCounts) {
  fix_with({"a", "b", "c", "d", "e", "f", "z"});
  Files dropped{{path, std::nullopt}};
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) dropped[std::string("src/") + name + ".c"] = std::nullopt;
  repo.commit("Drop most of it", dropped);
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Safety, ARepairInAGrammarCountsAndAVersionBumpDoesNot) {
  const auto version = [](const std::string& number) { return "const char *version = \"" + number + "\";\n"; };
  inducing = repo.commit("Add seeking", {{"src/seek.y", seeker("seek", "to")}, {"src/about.c", version("1.1")}});
  fork = release("v1.1");
  fix = repo.commit("Check targets", {{"src/seek.y", seeker("seek", kSafeTarget)}, {"src/about.c", version("1.2")}});
  repo.branch("bumped", fork);
  repo.commit(picked(), {{"src/about.c", version("1.2")}});
  release("v1.1.1");
  repo.branch("repaired", fork);
  repo.commit("Harden", {{"src/seek.y", seeker("seek", kSafeTarget)}});
  release("v1.1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Safety, AnOldLookAlikeThatWasRevertedDoesNotFix) {
  introduce();
  const git::ObjectId early = change("Refuse long chunks", {kFix});
  const git::ObjectId revert = change("Revert", {kFix.undone()});
  release("v1.1");
  repo.days_between_commits = 4400;
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  for (const git::ObjectId& also : {early, revert})
    EXPECT_THAT(affected_names(judge({}, {inducing, also}).tags), ElementsAre("v1.1"));
}

TEST_F(Safety, EveryTrailerCountsAndAnUnusableOneIsNamed) {
  const git::ObjectId older = change("Log less of each chunk", {kNearby});
  release("v1.1");
  introduce();
  release("v1.2");
  fix = change("Refuse long chunks\n\nFixes: " + inducing.short_hex() +
                   "\nFixes: 0123456789ab (\"Log less of each chunk\")\nFixes: fedcba987654 (\"Lost\")",
               {kFix});
  const Releases releases = *ask({fix}, {}, {});
  EXPECT_THAT(releases.introduced, Contains(testing::Pointee(testing::Field(&git::Commit::id, older))));
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.2"));
  EXPECT_THAT(releases.notes, ElementsAre(HasSubstr("fedcba987654")));
}

TEST_F(Safety, APartWithoutATrailerHasItsOwnCause) {
  repo.commit("Add seeking", {{"src/seek.c", seeker("seek", "to")}});
  release("v1.1");
  introduce();
  release("v1.2");
  fix = change("Refuse long chunks\n\nFixes: " + inducing.short_hex(), {kFix});
  const git::ObjectId second = repo.commit("Check targets", {{"src/seek.c", seeker("seek", kSafeTarget)}});
  EXPECT_THAT(affected_names(ask({fix, second}, {}, {{inducing, 0.99}})->tags), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Safety, AnotherHistoryIsJudgedByItsCode) {
  fork_after_flaw();
  const std::string flawed = text();
  repo.branch("host", {});
  repo.tag("host-1", repo.commit("Start", {{"main.c", "int main(void) { return run(); }\n"}}));
  repo.tag("host-2", repo.commit("Import", {{"vendor/io/chunks.c", flawed}}));
  repo.tag("host-3", repo.commit("Update", {{"vendor/io/chunks.c", replaced(flawed, kFix.from, kFix.to)}}));
  EXPECT_THAT(affected(), ElementsAre("v1.1", "host-2"));
  EXPECT_EQ(status_of("host-1"), Status::kUnaffected);
  EXPECT_EQ(status_of("host-3"), Status::kFixed);
}

TEST_F(Safety, ACloneOfOneBranchSaysSo) {
  fork_after_flaw();
  repo.git({"config", "remote.origin.fetch", "+refs/heads/main:refs/remotes/origin/main"});
  EXPECT_THAT(judge().notes, ElementsAre(HasSubstr("other branches' releases cannot be seen")));
}

TEST_F(Safety, ACauseThatComesAfterTheFixIsRefused) {
  introduce();
  repair();
  EXPECT_THROW(judge({}, {release("v1.1")}), Misuse);
  EXPECT_THROW(judge({inducing}, {fix}), Misuse);
}

TEST_F(Safety, ARepairThatIsRewrittenBeyondRecognitionIsUnknown) {
  fork_after_flaw();
  repo.switch_to("main");
  change("Allow more", {{"length > SCRATCH_SIZE", "length > 2 * SCRATCH_SIZE"}});
  release("v1.3");
  EXPECT_EQ(status_of("v1.3"), Status::kUnknown);
  EXPECT_EQ(judge().unknown_spans.size(), 1);
}

TEST_F(Safety, NoReleaseIsClearedOnTheRankersWordWhileTheLastOneHasTheCode) {
  introduce();
  release("v1.1");
  const git::ObjectId recent = change("Close quietly", {{"flush_log(reader->log);", ""}});
  repair();
  const Verdict last = ask({fix}, {}, {{recent, 0.99}})->tags.at(1);
  EXPECT_THAT(last.status, testing::AnyOf(Status::kAffected, Status::kUnknown));
  EXPECT_GT(last.probability, 0);
}

TEST_F(Safety, CodeThatASweepingCommitMovedIsStillFoundInOlderReleases) {
  introduce();
  const std::string function = function_in(text());
  Files sweep{{"core/all.c", "int first;\n"}};
  for (int i = 0; i < 80; ++i) sweep["core/part" + std::to_string(i) + ".c"] = "int a;\nint b;\n";
  repo.commit("Add the core", sweep);
  release("v1.1");
  for (auto& [name, contents] : sweep) contents = "int a;\n";
  sweep["core/all.c"] = "int first;\n\n" + function;
  sweep[path] = replaced(text(), function, "");
  const git::ObjectId move = repo.commit("Gather the core", sweep);
  path = "core/all.c";
  repair();
  EXPECT_THAT(ask({fix}, {}, {{move, 0.99}})->tags.at(1).status, testing::AnyOf(Status::kAffected, Status::kUnknown));
}

}  // namespace
}  // namespace tracevic::releases
