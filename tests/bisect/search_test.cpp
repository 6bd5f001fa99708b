#include "bisect/search.h"

#include <gmock/gmock.h>

#include <functional>
#include <random>

namespace tracevic::bisect {
namespace {

std::vector<Search::Commit> line_of(int count) {
  std::vector<Search::Commit> commits(count);
  for (int i = 1; i < count; ++i) commits[i].parents = {i - 1};
  return commits;
}

/// Returns the number of tests.
int finish(Search& search, const std::function<Result(int)>& test) {
  int runs = 0;
  for (; const std::optional<int> next = search.next(); ++runs) search.record(*next, test(*next));
  return runs;
}

Result from(int cause, int commit) {
  return commit >= cause ? Result::kBad : Result::kGood;
}

TEST(Search, ALikelyCommitIsConfirmedInTwoRuns) {
  std::vector<Search::Commit> commits = line_of(10'000);
  commits[1234].weight = 30'000;
  Search search(commits);
  EXPECT_EQ(finish(search, [](int commit) { return from(1234, commit); }), 2);
  EXPECT_THAT(search.suspects(), testing::ElementsAre(1234));
  EXPECT_TRUE(search.is_confirmed());
}

TEST(Search, AWrongGuessCostsLittleMoreThanHalving) {
  for (const int cause : {0, 1, 1233, 1235, 7777, 9999}) {
    std::vector<Search::Commit> commits = line_of(10'000);
    commits[1234].weight = 300'000;
    Search search(commits);
    EXPECT_LE(finish(search, [&](int commit) { return from(cause, commit); }), 17);
    EXPECT_THAT(search.suspects(), testing::ElementsAre(cause));
  }
}

TEST(Search, AFlawThatWasHiddenForAWhileIsFollowedPastTheMerge) {
  // 1 has the flaw and 2 hides it. 3 merges both and shows it again.
  Search search({{{}}, {{0}}, {{1}}, {{2, 1}}});
  search.record(2, Result::kGood);
  finish(search, [](int commit) { return from(1, commit); });
  EXPECT_THAT(search.suspects(), testing::ElementsAre(1));
}

TEST(Search, FindsAnyCauseInAnyGraphOrKeepsItAmongTheSuspects) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const int count = 1 + static_cast<int>(random() % 150), cause = static_cast<int>(random() % count);
    std::vector<Search::Commit> commits(count);
    for (int i = 0; i + 1 < count; ++i) {
      commits[i].weight = random() % 10 == 0 ? 100 : 1;
      for (int children = 1 + (random() % 4 == 0 ? 1 : 0); children > 0; --children)
        commits[i + 1 + random() % std::min(6, count - 1 - i)].parents.push_back(i);
    }
    std::vector<bool> has_flaw(count), is_broken(count);
    for (int i = 0; i < count; ++i) {
      has_flaw[i] = i == cause || std::ranges::any_of(commits[i].parents, [&](int parent) { return has_flaw[parent]; });
      is_broken[i] = round % 2 == 1 && random() % 4 == 0;
    }
    Search search(commits);
    finish(search, [&](int i) {
      return is_broken[i] ? Result::kUntestable : has_flaw[i] ? Result::kBad : Result::kGood;
    });
    EXPECT_THAT(search.suspects(), testing::Contains(cause)) << round;
    EXPECT_TRUE(search.is_confirmed() || round % 2 == 1) << round;
  }
}

TEST(Search, ALongRunOfUntestableRevisionsIsSteppedAround) {
  Search search(line_of(10'000));
  EXPECT_LE(finish(search, [](int commit) { return commit < 6000 ? Result::kUntestable : from(8000, commit); }), 24);
  EXPECT_THAT(search.suspects(), testing::ElementsAre(8000));
}

}  // namespace
}  // namespace tracevic::bisect
