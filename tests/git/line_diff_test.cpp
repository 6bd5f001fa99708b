#include "git/line_diff.h"

#include <gmock/gmock.h>

#include <random>

namespace tracevic::git {
namespace {

std::vector<Hunk> hunks(std::string_view before, std::string_view after) {
  const std::vector<TextHunk> found = diff_lines(before, after);
  return {found.begin(), found.end()};
}

TEST(LineDiff, NumbersLinesFromZero) {
  EXPECT_THAT(hunks("a\nb\nc\n", "a\nc\nd\n"), testing::ElementsAre(Hunk{1, 1, 1, 0}, Hunk{3, 0, 2, 1}));
  EXPECT_THAT(hunks("", "a\nb"), testing::ElementsAre(Hunk{0, 0, 0, 2}));
  EXPECT_THAT(hunks("a\nb", "a\nb\n"), testing::ElementsAre(Hunk{1, 1, 1, 1}));
}

TEST(LineDiff, SlidesAHunkByIndentationAsGitDoes) {
  EXPECT_THAT(hunks("1\n2\na\n\nb\n3\n4\n", "1\n2\na\n\nb\na\n\nb\n3\n4\n"), testing::ElementsAre(Hunk{4, 0, 4, 3}));
}

TEST(LineDiff, HunksRebuildTheNewTextAndKeepWhatDidNotChange) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> old_lines;
    std::string before;
    std::string after;
    int edits = 0;
    for (int line = 0, count = static_cast<int>(random() % 1500); line < count; ++line) {
      old_lines.push_back(random() % 4 == 0 ? "}\n" : "statement(" + std::to_string(line) + ");\n");
      before += old_lines.back();
      const unsigned choice = random() % 300;
      if (choice == 0) after += "inserted(" + std::to_string(line) + ");\n";
      if (choice != 1) after += old_lines.back();
      edits += choice <= 1 ? 1 : 0;
    }
    std::string rebuilt;
    int next = 0;
    int changed = 0;
    for (const TextHunk& hunk : diff_lines(before, after)) {
      while (next < hunk.old_start) rebuilt += old_lines[next++];
      ASSERT_EQ(count_lines(rebuilt), hunk.new_start);
      ASSERT_EQ(count_lines(hunk.removed), hunk.old_count);
      rebuilt += hunk.added;
      next = hunk.old_end();
      changed += hunk.old_count + hunk.new_count;
    }
    while (next < old_lines.size()) rebuilt += old_lines[next++];
    ASSERT_EQ(rebuilt, after);
    ASSERT_LE(changed, edits);
  }
}

TEST(LineDiff, CutsAHugeDenseChangeIntoPieces) {
  constexpr int kLines = 300'000;
  std::string before;
  std::string after;
  for (int line = 0; line < kLines; ++line) {
    before += std::to_string(line) + '\n';
    after += std::to_string(line % 10 == 5 ? -line : line) + '\n';
  }
  const std::vector<TextHunk> found = diff_lines(before, after);
  ASSERT_EQ(found.size(), kLines / 10);
  for (int i = 0; i < found.size(); ++i) {
    ASSERT_EQ(static_cast<const Hunk&>(found[i]), (Hunk{10 * i + 5, 1, 10 * i + 5, 1}));
    ASSERT_EQ(found[i].added, std::to_string(-10 * i - 5) + '\n');
  }
}

}  // namespace
}  // namespace tracevic::git
