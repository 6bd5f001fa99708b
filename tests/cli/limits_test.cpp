// Past a limit, the answer names what was left out. bench/limits.py measures time and memory.

#include "cli/clone_fixture.h"
#include "git/repository.h"
#include "history/delta.h"
#include "history/file_history.h"

namespace tracevic::cli {
namespace {

using testing::HasSubstr;

class Limits : public testing::Test, public CloneSource {};

TEST_F(Limits, AFileTooLargeIsNamedAndTheRestIsTraced) {
  const std::string large(git::kLargestFile, ' ');
  script.commit("Add a table", {{"src/large.c", large + "int a;\n"}});
  script.commit("Fix both", {{"src/large.c", "int b;\n"}, {path, reader_code("length + 2", 3)}});
  const std::string both = steady_answers(script.path());
  EXPECT_THAT(both, HasSubstr("src/large.c was skipped"));
  EXPECT_THAT(both, HasSubstr("\"commit\": \"" + cause.hex()));
}

TEST_F(Limits, AMessageOfAnySizeIsCut) {
  const git::ObjectId wordy =
      script.commit("Fix\n\n" + std::string(git::kLargestFile, 'x'), {{path, reader_code("length + 2", 3)}});
  EXPECT_EQ(git::Repository(script.path()).commit(wordy)->message.size(), 256 * 1024);
}

TEST_F(Limits, AHistoryOfHugeChangesStops) {
  constexpr size_t kLineBytes = 8U << 20U;
  for (int i = 0; i < 3; ++i)
    script.commit("Generate", {{"table.c", std::string(kLineBytes, static_cast<char>('a' + i))}});
  // Later commits take turns with the trees of those, which costs no more writing.
  std::string head = "main";
  for (int i = 0; i < 9; ++i) {
    head = script.git({"commit-tree", "-m", "Generate", "-p", head, i % 2 == 0 ? "main~1^{tree}" : "main^{tree}"});
    head.pop_back();
  }
  history::SharedHistory shared;
  history::History history(script.path(), shared);
  const history::FileHistoryPtr file = history::load_file_history(history, git::ObjectId::from_git(head), "table.c");
  ASSERT_EQ(file->revisions.size(), 12);
  for (size_t i = 0; i < 12; ++i)
    EXPECT_EQ(file->revisions[i].delta().readable(), i < history::kMostChangedBytes / 2 / kLineBytes);
}

TEST_F(Limits, AmongVeryManyAlikeLinesTheEqualOneIsStillFound) {
  std::string alike;
  for (int i = 0; i < 5000; ++i) alike += "set(dev, reg, old);\n";
  const std::string moved = "set(dev, reg, moved);\n";
  const history::Delta delta(history::delta_record(alike + ' ' + moved, moved, lang::language_for("a.c")),
                             lang::language_for("a.c"));
  EXPECT_EQ(history::match_line(delta.added(), 0, delta.removed(), history::Reach::kSameDelta).index, 5000);
}

}  // namespace
}  // namespace tracevic::cli
