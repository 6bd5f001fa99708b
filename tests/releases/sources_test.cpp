// Who names the inducing commit, and what the runners-up would change.

#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Sources : public Project {
 protected:
  std::optional<Releases> with_ranked(const Chances& ranked, const std::vector<git::ObjectId>& given = {}) {
    return ask({fix}, given, ranked);
  }
};

TEST_F(Sources, TheUserComesBeforeATrailerAndThatBeforeTheRanker) {
  const git::ObjectId older = repo.head();
  introduce();
  release("v1.1");
  fix = change("Refuse long chunks\n\nFixes: #1234\nFixes: " + inducing.short_hex(), {kFix});
  const Releases by_trailer = *with_ranked({{older, 0.9}});
  EXPECT_EQ(by_trailer.source, Source::kTrailer);
  EXPECT_THAT(affected_names(by_trailer.tags), ElementsAre("v1.1"));
  const Releases by_user = *with_ranked({}, {older});
  EXPECT_EQ(by_user.source, Source::kGiven);
  EXPECT_THAT(affected_names(by_user.tags), ElementsAre("v1.0", "v1.1"));
}

TEST_F(Sources, ATrailerMustNameAnAncestor) {
  const git::ObjectId fork = introduce();
  repo.branch("side", fork);
  const git::ObjectId stranger = repo.commit("Elsewhere", {{"NOTES", "text"}});
  repo.switch_to("main");
  fix = change("Refuse long chunks\n\nFixes: " + stranger.hex(), {kFix});
  EXPECT_EQ(with_ranked({{inducing, 0.9}})->source, Source::kRanker);
  EXPECT_FALSE(with_ranked({}));
  EXPECT_THAT(with_ranked({}, {stranger})->notes, ElementsAre(HasSubstr("does not descend from the inducing commit")));
}

TEST_F(Sources, OnlyALikelyRunnerUpThatChangesTheAnswerIsADoubt) {
  const git::ObjectId older = repo.head();
  const git::ObjectId same_release = change("Log less", {kNearby});
  introduce();
  release("v1.1");
  repair();
  const Releases releases = *with_ranked({{inducing, 0.5}, {same_release, 0.25}, {older, 0.2}});
  ASSERT_EQ(releases.doubts.size(), 1);
  EXPECT_THAT(releases.doubts[0].also_affected, ElementsAre("v1.0"));
  EXPECT_THAT(with_ranked({{inducing, 0.9}, {older, 0.05}})->doubts, IsEmpty());
}

TEST_F(Sources, ATrailerMayNameACommitThatWasBackportedToTheBranch) {
  const git::ObjectId fork = repo.head();
  introduce();
  release("v1.1");
  repo.branch("stable", fork);
  change("Speed up\n\ncommit " + inducing.hex() + " upstream.", {kFlaw});
  release("v1.0.1");
  fix = change("Refuse long chunks\n\nFixes: " + inducing.short_hex(), {kFix});
  const Releases releases = *with_ranked({});
  EXPECT_EQ(releases.source, Source::kTrailer);
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.0.1", "v1.1"));
}

TEST_F(Sources, ABackportOfTheFixShowsThatTheFlawIsOlderThanTheRankerSays) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  const git::ObjectId recent = change("Close quietly", {{"flush_log(reader->log);", ""}});
  release("v1.2");
  repair();
  repo.branch("stable", fork);
  change("Harden the reader", {kFix});
  release("v1.1.1");
  const Releases releases = *with_ranked({{recent, 0.9}, {inducing, 0.05}});
  EXPECT_THAT(affected_names(releases.tags), ElementsAre("v1.1", "v1.2"));
  EXPECT_THAT(releases.notes, ElementsAre(HasSubstr("not on every branch that took the fix")));
  // What the user gives stands, with a warning.
  const Releases given = *with_ranked({}, {recent});
  EXPECT_THAT(affected_names(given.tags), ElementsAre("v1.2"));
  EXPECT_THAT(given.notes, ElementsAre(HasSubstr("the flaw may be older")));
}

TEST_F(Sources, AGuessReachesBackToWhereTheFlawHasOneChanceInThree) {
  const git::ObjectId oldest = repo.head();
  const git::ObjectId older = change("Log less", {kNearby});
  release("v1.1");
  introduce();
  release("v1.2");
  repair();
  const auto tags = [&](double first, double second, double third) {
    return affected_names(with_ranked({{inducing, first}, {older, second}, {oldest, third}})->tags);
  };
  EXPECT_THAT(tags(0.45, 0.4, 0.15), ElementsAre("v1.1", "v1.2"));
  EXPECT_THAT(tags(0.4, 0.2, 0.4), ElementsAre("v1.0", "v1.1", "v1.2"));
  EXPECT_THAT(tags(0.8, 0.1, 0.1), ElementsAre("v1.2"));
  const Releases widened = *with_ranked({{inducing, 0.45}, {older, 0.4}, {oldest, 0.15}});
  EXPECT_THAT(widened.doubts.at(0).not_affected, ElementsAre("v1.1"));
}

}  // namespace
}  // namespace tracevic::releases
