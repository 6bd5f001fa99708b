// Code that other branches keep in other files.

#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;

class Moves : public Project {
 protected:
  /// Moves the flawed function to a new file, and leaves a function that resembles it behind.
  void split_file() {
    const std::string whole = text();
    const std::string function = function_in(whole);
    const std::string alike =
        "int reader_peek(struct reader *reader, struct chunk *chunk)\n{\n    chunk->kind = read_be32(reader->file);\n  "
        "  log_chunk(reader->log, chunk->kind, length);\n    return rewind_to(chunk->data, length, reader->file);\n}\n";
    repo.commit("Split the reader", {{path, replaced(whole, function, alike)}, {"src/next.c", function}});
    path = "src/next.c";
  }
};

TEST_F(Moves, AFixMadeOnStableIsFoundInAFileThatMainRenamed) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  move_file("lib/io/chunk_reader.c");
  release("v1.2");
  change("Harden the reader", {kFix});
  release("v1.3");
  repo.branch("stable", fork);
  path = "src/reader.c";
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Moves, ACopyIsFoundByItsMessageWhereMainMovedAndRewroteTheCode) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  const std::string rewritten = "int pull_chunk(struct source *s) { return slurp(s->fd, s->window, s->want); }\n";
  repo.commit("Rewrite", {{path, std::nullopt}, {"lib/source.c", rewritten}});
  release("v1.2");
  repo.branch("stable", fork);
  repair();
  repo.switch_to("main");
  repo.commit("Clamp the window\n\n(cherry picked from commit " + fix.hex() + ")",
              {{"lib/source.c", replaced(rewritten, "s->want", "MIN(s->want, WINDOW)")}});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Moves, OneKnownCopyInAMovedFileDoesNotHideTheOthers) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  move_file("lib/io/chunk_reader.c");
  const git::ObjectId moved = release("v1.2");
  repo.branch("stable", fork);
  fix = repo.commit("Refuse long chunks",
                    {{"src/reader.c", replaced(repo.git({"show", "v1.1:src/reader.c"}), kFix.from, kFix.to)}});
  repo.branch("next", moved);
  change("Harden\n\n(cherry picked from commit " + fix.hex() + ")", {kFix});
  repo.switch_to("main");
  change("Harden the reader", {kFix});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Moves, AFileIsFollowedThroughAMassMove) {
  fork_after_flaw();
  Files moved{{path, std::nullopt}, {"lib/deep/down/reader.c", text()}};
  for (int i = 0; i < 20; ++i) moved["src/reader" + std::to_string(i) + "reader.c"] = "int unrelated;\n";
  repo.commit("Reorganise", moved);
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

TEST_F(Moves, ACopyIsFoundInAFileThatMovedBeforeTheNextRelease) {
  repo.days_between_commits = 1;
  introduce();
  const git::ObjectId fork = release("v1.1");
  const git::ObjectId copy = change("Harden the reader", {kFix});
  change("Hand over", {{"int reader_next", "#if 0\nint reader_next"}});
  const std::string whole = text();
  const size_t begin = whole.find("#if 0");
  change("Call the library", {{whole.substr(begin, whole.find("void reader_close") - begin), ""}});
  move_file("lib/io/chunks.c");
  release("v1.2");
  repo.branch("stable", fork);
  path = "src/reader.c";
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
  EXPECT_EQ(basis_of(copy), "patch");
}

TEST_F(Moves, AMovedFileIsReadAndNotTheTwinThatItWasCopiedFrom) {
  introduce();
  const std::string flawed = text();
  path = "core/reader.c";
  repo.commit("Copy the reader", {{path, flawed}});
  const git::ObjectId fork = release("v1.1");
  move_file("lib/reader.c");
  change("Harden the reader", {kFix});
  release("v1.2");
  repo.branch("stable", fork);
  path = "core/reader.c";
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(Moves, AFixIsFoundInAFunctionThatLeftItsFile) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  split_file();
  release("v2.0");
  change("Harden the reader", {kFix});
  release("v2.1");
  repo.branch("stable", fork);
  path = "src/reader.c";
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v2.0"));
}

TEST_F(Moves, ARevertIsFoundInAFunctionThatLeftItsFile) {
  introduce();
  repair();
  split_file();
  change("Back it out\n\nThis reverts commit " + fix.hex() + ".", {kFix.undone()});
  release("v1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

TEST_F(Moves, ASafeTwinThatIsLeftBehindIsNotTheFix) {
  const std::string function = function_in(text());
  const std::string twin =
      replaced(replaced(replaced(function, kFlaw.from, kFlaw.to), kFix.from, kFix.to), "reader_next", "reader_peek");
  repo.commit("Add a twin", {{path, text() + twin}});
  fork_after_flaw();
  repo.commit("Split the reader",
              {{path, replaced(text(), function_in(text()), "")}, {"src/next.c", function_in(text())}});
  release("v1.1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1"));
}

}  // namespace
}  // namespace tracevic::releases
