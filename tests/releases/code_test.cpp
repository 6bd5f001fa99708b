// Where only the code can tell, and where it must not overrule history.

#include <regex>

#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using CodeAtTags = Project;

const Rewrite kBulk{"void reader_close", R"(int reader_skip(struct reader *reader, long count, int whence)
{
    long target = whence == FROM_START ? count : reader->offset + count;
    if (fseek(reader->file, target, SEEK_SET) != 0)
        return report_error(reader, ERROR_SEEK);
    note_position(reader->log, target, whence, count);
    reader->offset = target;
    return READ_MORE;
}

void reader_close)"};

std::string everywhere(const std::string& text, const char* pattern, const char* to) {
  return std::regex_replace(text, std::regex(pattern), to);
}

TEST_F(CodeAtTags, ASquashedFixIsFound) {
  fork_after_flaw();
  const git::ObjectId squash = change("Many fixes", {kFix, kBulk});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(squash), "code");
}

TEST_F(CodeAtTags, ASquashedFlawIsFound) {
  const git::ObjectId fork = repo.head();
  introduce();
  repair();
  repo.branch("stable", fork);
  change("Sync with main", {kFlaw, kBulk});
  release("v1.0.1");
  EXPECT_THAT(affected(), ElementsAre("v1.0.1"));
}

TEST_F(CodeAtTags, CodeThatLookedAlikeYearsEarlierIsNoCopyOfTheFlaw) {
  const git::ObjectId fork = repo.head();
  repo.branch("old", fork);
  change("Many changes", {kFlaw, kBulk});
  release("v1.0.1");
  repo.branch("older", fork);
  change("One change", {kFlaw});
  release("v1.0.2");
  repo.switch_to("main");
  repo.days_between_commits = 1000;
  introduce();
  release("v2.0");
  repair();
  EXPECT_THAT(affected(), ElementsAre("v2.0"));
}

TEST_F(CodeAtTags, OlderNamesLayoutAndPathsDoNotHideABackport) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  move_file("lib/io/chunk_reader.c");
  const auto modernised = [](const std::string& old) {
    return everywhere(everywhere(everywhere(old, "\\blength\\b", "size"), "    ", "\t"), ", ", ",\n\t\t");
  };
  repo.commit("Reindent and rename", {{path, modernised(text())}});
  fix = change("Refuse long chunks", {{modernised(kFix.from), modernised(kFix.to)}});
  release("v1.2");
  repo.branch("stable", fork);
  path = "src/reader.c";
  release("v1.1.1");
  change("Many fixes", {kFix, kBulk});
  release("v1.1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(CodeAtTags, ASilentlyLostFixCountsForAsLongAsTheOperationStands) {
  fork_after_flaw();
  repo.switch_to("main");
  change("Simplify", {kFix.undone()});
  release("v1.3");
  change("Log less", {kNearby});
  release("v1.4");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.3", "v1.4"));
}

TEST_F(CodeAtTags, AFileWhoseCodeTheFixLeavesAloneHasNoSite) {
  introduce();
  fix = repo.commit("Refuse long chunks",
                    {{path, replaced(text(), kFix.from, kFix.to)}, {"src/tables.c", std::string(600'000, '\n')}});
  EXPECT_THAT(judge().files, ElementsAre(path));
}

TEST_F(CodeAtTags, AReleaseWhoseFileIsTooLargeToReadIsUnknown) {
  fork_after_flaw();
  repo.switch_to("main");
  change("Add the tables", {kFix.undone(), {"#include", std::string(git::kLargestFile, '\n') + "#include"}});
  release("v1.3");
  EXPECT_EQ(status_of("v1.3"), Status::kUnknown);
}

TEST_F(CodeAtTags, ABranchThatDeletesTheCodeIsNoLongerAffected) {
  fork_after_flaw();
  const git::ObjectId removal = repo.commit("Drop the reader", {{path, std::nullopt}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(removal), "removal");
}

TEST_F(CodeAtTags, ACheckThatMayHaveMovedIsUnknownUntilTheCodeIsGone) {
  fork_after_flaw();
  repo.switch_to("main");
  repo.commit("Check lengths where they are read",
              {{path, replaced(text(), kFix.to, kFix.from)},
               {"src/words.c",
                "size_t read_be32(FILE *file) { return clamp_to(next_word(file), SCRATCH_SIZE, ERROR_TOO_LONG); }\n"}});
  release("v1.3");
  repo.commit("Rewrite", {{path, "int reader_next(struct reader *r) { return pull(r->source); }\n"}});
  release("v1.4");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(status_of("v1.3"), Status::kUnknown);
  EXPECT_EQ(status_of("v1.4"), Status::kFixed);
}

TEST_F(CodeAtTags, DeletingTheFixedFunctionBesideItsTwinIsNoRevert) {
  introduce();
  const std::string flawed = text();
  const std::string function = function_in(flawed);
  repo.commit("Add a twin", {{path, flawed + replaced(function, "reader_next", "reader_peek")}});
  release("v1.1");
  repair();
  change("Drop the old way", {{replaced(function, kFix.from, kFix.to), ""}});
  release("v1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(CodeAtTags, TheSameCheckInAnotherFunctionIsNotTheFix) {
  fork_after_flaw();
  change("Harden opening", {{"    reader->offset = 0;", replaced(kFix.to, kFix.from, "    reader->offset = 0;")}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(CodeAtTags, AFixThatChangesNoCodeIsJudgedByHistory) {
  introduce();
  release("v1.1");
  fix = repo.commit("Replace the key", {{"key.bin", std::string("\0\1\2", 3)}});
  release("v1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(CodeAtTags, CodeThatFadesAwayIsGoneAsMuchAsCodeThatIsDeleted) {
  fork_after_flaw();
  change("Log less", {kNearby, {kFlaw.to, "slurp(reader, INTO_SCRATCH);"}});
  const git::ObjectId removal = repo.commit("Drop the reader", {{path, std::nullopt}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(removal), "removal");
}

TEST_F(CodeAtTags, AFollowUpThatWritesTheFixAnotherWayIsNoRevert) {
  introduce();
  release("v1.1");
  fix = change("Start empty", {{"    chunk->data = ", "    length &= LOW_BITS;\n    chunk->data = "}});
  change("Tidy", {{"    length &= LOW_BITS;\n", ""}, {"chunk->kind, length)", "chunk->kind, length = 0)"}});
  release("v1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(CodeAtTags, AnInexactRevertCountsIfTheFixIsMadeAgain) {
  introduce();
  repair();
  release("v1.1");
  change("Simplify", {kFix.undone(), {"chunk->kind, length)", "chunk->kind, length, 0)"}});
  release("v1.2");
  change("Check the length once more", {kFix});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.2"));
}

TEST_F(CodeAtTags, ALineBesideTheFixNeitherHidesARevertNorEndsIt) {
  introduce();
  repair();
  change("Count chunks", {kLineBeside});
  release("v1.1");
  change("Accept old files again", {kFix.undone()});
  release("v1.2");
  change("Count more", {kLineBeside});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.2", "v1.3"));
}

TEST_F(CodeAtTags, RenamingWhatTheFixCallsIsNoRevert) {
  introduce();
  release("v1.1");
  const Rewrite call{"length = read_be32", "length = read_size"};
  change("Read the trailer",
         {{"    fclose(", "    length = read_be32(reader->file);\n    chunk->kind = 0;\n    fclose("}});
  fix = change("Read sizes with care", {call, call});
  repo.commit("Rename", {{path, everywhere(text(), "read_size", "take_size")}});
  release("v1.2");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

}  // namespace
}  // namespace tracevic::releases
