// Shapes of history, and the releases that each leaves affected.

#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Histories = Project;

TEST_F(Histories, AStableBranchWithoutTheFixStaysAffected) {
  fork_after_flaw();
  release("v1.1.1");
  const Releases releases = judge();
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.1.1"));
  EXPECT_THAT(affected_names(releases.branches), ElementsAre("stable"));
  ASSERT_EQ(releases.lines.size(), 2);
  EXPECT_EQ(releases.lines[0].ranges.at(0).end, releases.lines[0].end);
  EXPECT_EQ(releases.tags[2].reason,
            inducing.short_hex() + " introduces the flaw; the fix is missing at src/reader.c:18");
}

TEST_F(Histories, ABackportWithOtherContextAndNoMarkerFixes) {
  fork_after_flaw();
  change("Log less", {kNearby});
  release("v1.1.1");
  const git::ObjectId backport = change("Harden the reader", {kFix});
  release("v1.1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
  EXPECT_EQ(basis_of(backport), "patch");
}

TEST_F(Histories, ABranchThatPicksTheFlawIsAffectedFromThePick) {
  const git::ObjectId fork = repo.head();
  introduce();
  repair();
  repo.branch("stable", fork);
  release("v1.0.1");
  change("Speed up reading", {kFlaw});
  release("v1.0.2");
  EXPECT_THAT(affected(), ElementsAre("v1.0.2"));
}

TEST_F(Histories, ARevertedBackportOfTheFlawEndsIt) {
  const git::ObjectId fork = repo.head();
  introduce();
  repair();
  repo.branch("stable", fork);
  const git::ObjectId pick = change("Speed up\n\n(cherry picked from commit " + inducing.hex() + ")", {kFlaw});
  release("v1.0.1");
  const git::ObjectId revert = change("Back it out\n\nThis reverts commit " + pick.hex() + ".", {kFlaw.undone()});
  release("v1.0.2");
  EXPECT_THAT(affected(), ElementsAre("v1.0.1"));
  EXPECT_EQ(basis_of(revert), "marker");
}

TEST_F(Histories, ARevertedBackportOfTheFixReopensTheFlaw) {
  fork_after_flaw();
  change("Harden the reader", {kFix});
  release("v1.1.1");
  const git::ObjectId revert = change("Accept old files again", {kFix.undone()});
  release("v1.1.2");
  change("Try again\n\nThis reverts commit " + revert.hex() + ".", {kFix});
  release("v1.1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.2"));
}

TEST_F(Histories, ASecondTryUnderTheSameSubjectNeedsTheCodeToShowIt) {
  introduce();
  fix = change("Refuse chunks that are too long", {kFix});
  change("Back it out\n\nThis reverts commit " + fix.hex() + ".", {kFix.undone()});
  release("v1.1");
  change("Refuse chunks that are too long", {{"reader->offset = 0;", "reader->offset = limit_chunks(reader);"}});
  release("v1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Histories, RevertingALookAlikeOfTheFlawDoesNotEndIt) {
  const Rewrite twin{"flush_log(reader->log);", kFlaw.from};
  change("Drain on closing", {twin});
  fork_after_flaw();
  change("Log less", {kNearby, {"chunk->checksum = crc_update(CRC_SEED, chunk->data, length);", ""}});
  const git::ObjectId alike = change("Read chunks directly", {kFlaw});
  change("Back it out\n\nThis reverts commit " + alike.hex() + ".",
         {{kFlaw.to + "\n    fclose", kFlaw.from + "\n    fclose"}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Histories, AFlawThatComesBackGivesTwoIntervals) {
  introduce();
  release("v1.1");
  const git::ObjectId first_fix = repair();
  release("v1.2");
  change("Simplify", {kFix.undone(), {"flush_log(reader->log);", ""}});
  release("v1.3");
  const git::ObjectId second_fix = change("Check the length once more", {kFix});
  release("v1.4");
  for (const git::ObjectId& given : {first_fix, second_fix}) {
    const Releases releases = judge({given});
    EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.3"));
    EXPECT_EQ(releases.lines.at(0).ranges.size(), 2);
    EXPECT_EQ(releases.spans.size(), 2);
  }
}

TEST_F(Histories, LooseTagsAreJudgedAndOddTagsSkipped) {
  fork_after_flaw();
  repo.git({"tag", "-a", "-m", "Annotated", "v1.1.1", repo.commit("Hotfix", {{"VERSION", "hot"}}).hex()});
  repo.git({"update-ref", "-d", "refs/heads/stable"});
  repo.git({"tag", "a-tree", fix.hex() + "^{tree}"});
  repo.git({"tag", "-a", "-m", "A key", "a-blob", fix.hex() + ':' + path});
  repo.branch("orphan", {});
  repo.tag("vendor-1", repo.commit("Import", {{"index.html", "Welcome"}}));
  const Releases releases = judge();
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.1.1"));
  EXPECT_EQ(releases.tags.size(), 5);
  EXPECT_THAT(affected_names(releases.branches), IsEmpty());
}

TEST_F(Histories, NoReleaseLiesBetweenFlawAndFix) {
  introduce();
  repair();
  release("v1.1");
  EXPECT_THAT(affected(), IsEmpty());
}

TEST_F(Histories, MarkersChainEvenWhereTheCodeDiffers) {
  fork_after_flaw();
  const git::ObjectId fork = repo.head();
  const Rewrite other_remedy{"read_be32(reader->file);", "read_size(reader);"};
  const git::ObjectId first = change("Bound sizes\n\ncommit " + fix.hex() + " upstream.", {other_remedy});
  release("v1.1.1");
  repo.branch("vendor", fork);
  change("Take a patch\n\n(backported from commit " + first.short_hex() + " stable)", {other_remedy});
  release("v1.1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_THAT(affected_names(judge({first}).tags), ElementsAre("v1.1"));
}

TEST_F(Histories, AnAdaptedBackportIsKnownByItsAuthorship) {
  fork_after_flaw();
  const git::ObjectId fork = repo.head();
  const git::ObjectId adapted = change("Draft", {{"read_be32(reader->file);", "read_size(reader);"}});
  const std::string stored = repo.git({"cat-file", "commit", fix.hex()});
  const std::string copy = "tree " + repo.git({"rev-parse", adapted.hex() + "^{tree}"}) + "parent " + fork.hex() +
                           stored.substr(stored.find("\nauthor"));
  const git::ObjectId backport =
      *git::ObjectId::parse(repo.git({"hash-object", "-w", "-t", "commit", "--stdin"}, copy).substr(0, 40));
  repo.branch("stable", backport);
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(backport), "authorship");
}

TEST_F(Histories, ABackportElsewhereInTheFileCountsIfItCitesTheSameCve) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  fix = change("Refuse long chunks (CVE-2020-12345)", {kFix});
  repo.branch("stable", fork);
  change("Log less", {kNearby, {"chunk->data = reader->scratch;", "take_scratch(reader, chunk, KEEP);"}});
  const git::ObjectId backport = change(
      "Security update\n\nFor CVE-2020-12345.",
      {{"    chunk->kind = ", "    if (length > SCRATCH_SIZE)\n        return fail(reader);\n    chunk->kind = "}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(backport), "similarity");
}

TEST_F(Histories, AMergeThatKeepsItsOwnFileDropsTheFix) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  change("Flush twice", {{"fclose(", "flush_log(NULL);\n    fclose("}});
  repo.branch("stable", fork);
  repair();
  const git::ObjectId fixed = release("v1.1.1");
  repo.switch_to("main");
  const git::ObjectId merge = repo.merge("Merge stable", {fixed}, {});
  release("v1.2");
  repo.merge("Merge stable properly", {fix}, {{path, replaced(text(), kFix.from, kFix.to)}});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
  EXPECT_EQ(basis_of(merge), "code");
}

TEST_F(Histories, ARevertOnOneBranchLeavesTheOthersCopyAfterAMerge) {
  fork_after_flaw();
  change("Harden the reader", {kFix});
  change("Accept old files again", {kFix.undone()});
  const git::ObjectId stable = release("v1.1.1");
  repo.switch_to("main");
  repo.merge("Merge stable", {stable}, {});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Histories, AFixInPartsNeedsThemAll) {
  fork_after_flaw();
  change("Harden the reader", {kFix});
  release("v1.1.1");
  repo.switch_to("main");
  const git::ObjectId second =
      change("Stop at errors", {{"reader->offset += ", "abort_on_error(reader);\n    reader->offset += "}});
  release("v1.3");
  const Releases releases = judge({fix, second});
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.1.1", "v1.2"));
  EXPECT_THAT(releases.tags[2].reason, HasSubstr("the fix is missing at src/reader.c:22"));
}

TEST_F(Histories, AFixThatRevertsTheFlawLeavesOlderTagsUnaffected) {
  change("Check the length", {kFix});
  release("v1.1");
  inducing = change("Trust the length", {kFix.undone(), {"flush_log(reader->log);", "finish(reader);"}});
  release("v1.2");
  repair();
  release("v1.3");
  const Releases releases = judge();
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.2"));
  EXPECT_EQ(releases.tags[1].status, Status::kUnaffected);
  EXPECT_EQ(releases.tags[3].status, Status::kFixed);
}

class Timing : public Project {
 protected:
  /// How a partly similar patch counts, if it is made this long after the fix on a branch with other code.
  std::string_view basis_after(int days) {
    fork_after_flaw();
    repo.days_between_commits = 0;
    repo.commit("Rewrite",
                {{path, "int pull(struct source *s)\n{\n    return slurp(s->fd, s->window, s->want);\n}\n"}});
    repo.days_between_commits = days;
    return basis_of(change(
        "Harden",
        {{"    return", "    if (s->want > SCRATCH_SIZE)\n        report_error(s, ERROR_TOO_LONG);\n    return"}}));
  }
};

TEST_F(Timing, AnAdaptedPatchOfTheSameWeekIsABackport) {
  repo.days_between_commits = 1;
  EXPECT_EQ(basis_after(3), "similarity");
}

TEST_F(Timing, AnAdaptedPatchOfAnotherYearIsNot) {
  repo.days_between_commits = 1;
  EXPECT_EQ(basis_after(400), "none");
}

TEST_F(Histories, AFixThatOnlyAddsBracesIsFoundOnOtherBranches) {
  const Rewrite braces{"NULL)\n        return report_error(reader, ERROR_OPEN);\n",
                       "NULL) {\n        return report_error(reader, ERROR_OPEN);\n    }\n"};
  repo.days_between_commits = 1;
  introduce();
  const git::ObjectId fork = release("v1.1");
  fix = change("Add braces", {braces});
  repo.branch("stable", fork);
  change("Brace", {braces});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(Histories, ASubjectThatOnlyStartsAlikeIsNoSecondTry) {
  introduce();
  fix = change("Fix the crash of issue 12", {kFix});
  change("Back it out\n\nThis reverts commit " + fix.hex() + ".", {kFix.undone()});
  change("Fix the crash of issue 123", {{"fclose(", "shut("}});
  release("v1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(Histories, AnotherCommitOfTheSeriesIsNoCopy) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  fix = change("Refuse long chunks (CVE-2020-12345)", {kFix});
  repo.days_between_commits = 0;
  repo.branch("stable", fork);
  repo.commit("Add a test for CVE-2020-12345", {{"tests/long.c", "int main(void) { return read_long(); }\n"}});
  change("Close with care (CVE-2020-12345)", {{"fclose(", "shut("}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Histories, ANoteOnTheCveAfterARevertIsNoSecondTry) {
  introduce();
  const git::ObjectId fork = repo.head();
  fix = change("Refuse long chunks (CVE-2020-12345)", {kFix});
  repo.branch("stable", fork);
  const git::ObjectId pick = change("Harden the reader", {kFix});
  change("Back it out\n\nThis reverts commit " + pick.hex() + ".", {kFix.undone()});
  repo.commit("CVE-2020-12345 stays open here", {{"NEWS", "Not fixed.\n"}});
  release("v1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(Histories, ABranchDoesNotNeedAPartWhoseCodeItLacks) {
  fork_after_flaw();
  change("Harden the reader", {kFix});
  release("v1.1.1");
  repo.switch_to("main");
  path = "src/seek.c";
  repo.commit("Add seeking",
              {{path, "int seek(struct reader *r, long to) { return jump(r->file, to, FROM_START); }\n"}});
  const git::ObjectId second = change("Check seeks too", {{"to, FROM", "clamp(to, r->size), FROM"}});
  EXPECT_THAT(affected_names(judge({fix, second}).tags), ElementsAre("v1.1", "v1.2"));
}

}  // namespace
}  // namespace tracevic::releases
