// Who names the inducing commit, and what the runners-up would change.

#include "releases/project.h"

namespace tracevic {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Sources : public Project {
 protected:
  /// As if the ranker gave these commits these probabilities, and selected the first.
  std::optional<Releases> with_ranked(const std::vector<std::pair<ObjectId, double>>& ranked,
                                      const std::vector<ObjectId>& given = {}) {
    Session session;
    const std::shared_ptr<History> history = session.open(repo.path());
    Ranking ranking = start_ranking(history->repository(), {&fix, 1});
    for (const auto& [id, probability] : ranked) ranking.shortlist.push_back({id, probability});
    if (!ranked.empty()) ranking.selected = {ranked.front().first};
    return find_releases(*history, ranking, given);
  }
};

TEST_F(Sources, TheUserComesBeforeATrailerAndThatBeforeTheRanker) {
  const ObjectId older = repo.head();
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
  const ObjectId fork = introduce();
  repo.branch("side", fork);
  const ObjectId stranger = repo.commit("Elsewhere", {{"NOTES", "text"}});
  repo.switch_to("main");
  fix = change("Refuse long chunks\n\nFixes: " + stranger.hex(), {kFix});
  EXPECT_EQ(with_ranked({{inducing, 0.9}})->source, Source::kRanker);
  EXPECT_FALSE(with_ranked({}));
  EXPECT_THAT(with_ranked({}, {stranger})->notes, ElementsAre(HasSubstr("does not descend from the inducing commit")));
}

TEST_F(Sources, OnlyALikelyRunnerUpThatChangesTheAnswerIsADoubt) {
  const ObjectId older = repo.head();
  const ObjectId same_release = change("Log less", {kNearby});
  introduce();
  release("v1.1");
  repair();
  const Releases releases = *with_ranked({{inducing, 0.5}, {same_release, 0.25}, {older, 0.2}});
  ASSERT_EQ(releases.doubts.size(), 1);
  EXPECT_THAT(releases.doubts[0].also_affected, ElementsAre("v1.0"));
  EXPECT_THAT(with_ranked({{inducing, 0.9}, {older, 0.05}})->doubts, IsEmpty());
}

}  // namespace
}  // namespace tracevic
