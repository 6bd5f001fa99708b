// Projects that fix the oldest branch and merge it upward, and fixes that arrive by pull request.

#include "releases/project.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using Merges = Project;

const Rewrite kOwnWords{"chunk->checksum = crc_update(CRC_SEED, chunk->data, length);", "seal(chunk);"};

TEST_F(Merges, AMergeGivenAsTheFixDoesNotHideTheCommitThatItMerged) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  release("v1.2");
  repo.branch("stable", fork);
  repair();
  const std::string fixed = text();
  const git::ObjectId stable = release("v1.1.1");
  repo.switch_to("main");
  fix = repo.merge("Merge stable", {stable}, {{path, fixed}});
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Merges, AMergeGivenAsTheInducingCommitDoesNotHideItEither) {
  const git::ObjectId fork = repo.head();
  release("v1.1");
  repo.branch("stable", fork);
  introduce();
  const std::string flawed = text();
  const git::ObjectId stable = release("v1.0.1");
  repo.switch_to("main");
  inducing = repo.merge("Merge stable", {stable}, {{path, flawed}});
  release("v1.2");
  repair();
  EXPECT_THAT(affected(), ElementsAre("v1.0.1", "v1.2"));
}

TEST_F(Merges, AFixThatAMergeLeftOutStillCountsOnItsOwnBranch) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  change("Log less", {kNearby});
  repo.branch("stable", fork);
  change("Harden the reader", {kFix});
  const git::ObjectId stable = release("v1.1.1");
  repo.switch_to("main");
  repo.merge("Merge stable", {stable}, {});
  release("v1.2");
  repair();
  release("v1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.2"));
}

TEST_F(Merges, AFlawThatAMergeLeftOutIsNotOnThatBranch) {
  const git::ObjectId fork = repo.head();
  change("Log less", {kNearby, kOwnWords});
  repo.branch("stable", fork);
  introduce();
  const git::ObjectId stable = release("v1.0.1");
  repair();
  repo.switch_to("main");
  repo.merge("Merge stable", {stable}, {});
  release("v1.1");
  EXPECT_THAT(affected(), ElementsAre("v1.0.1"));
}

TEST_F(Merges, ARewrittenBranchIsAffectedUntilAMergeAdaptsTheFixToIt) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  const std::string rewritten = "int pull_chunk(struct source *s) { return slurp(s->fd, s->window, s->want); }\n";
  repo.commit("Rewrite", {{path, rewritten}});
  release("v2.0");
  repo.branch("stable", fork);
  repair();
  repo.switch_to("main");
  repo.merge("Merge stable", {fix}, {{path, replaced(rewritten, "s->want", "MIN(s->want, WINDOW)")}});
  release("v2.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v2.0"));
}

TEST_F(Merges, ALineBesideTheFlawDoesNotMakeUpForAFixThatWasLeftOut) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  change("Count chunks", {kLineBeside});
  repo.branch("stable", fork);
  repair();
  repo.switch_to("main");
  repo.merge("Merge stable", {fix}, {});
  release("v2.0");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v2.0"));
}

TEST_F(Merges, ARevertThatAMergeLeftOutStillCountsOnItsOwnBranch) {
  const git::ObjectId fork = introduce();
  repo.branch("stable", fork);
  change("Back it out\n\nThis reverts commit " + inducing.hex() + ".", {kFlaw.undone()});
  const git::ObjectId stable = release("v1.1");
  repo.switch_to("main");
  repo.merge("Merge stable", {stable}, {});
  release("v2.0");
  repair();
  EXPECT_THAT(affected(), ElementsAre("v2.0"));
}

class PullRequest : public Project {
 protected:
  /// Merges a large clean-up and `wanted` into main.
  git::ObjectId merge_request(const Rewrite& wanted) {
    repo.branch("request", repo.head());
    change("Open lazily", {kCleanUp});
    const git::ObjectId last = change("The point of it", {wanted});
    const std::string merged = text();
    repo.switch_to("main");
    return repo.merge("Merge the request", {last}, {{path, merged}});
  }

  const Rewrite kCleanUp{"    reader->file = fopen(path, \"rb\");\n",
                         "    if (!reader->is_ready && wants_file(reader->mode, MODE_EAGER, path))\n"
                         "        reader->file = open_slowly(reader->pool, path, MODE_DEFAULT, retry_count);\n"};
};

TEST_F(PullRequest, ABranchNeedsAllItsChangesToCode) {
  introduce();
  const git::ObjectId fork = release("v1.1");
  fix = merge_request(kFix);
  repo.branch("tidy", fork);
  change("Open lazily", {kCleanUp});
  release("v1.1.1");
  repo.branch("safe", fork);
  change("The point of it", {kFix});
  release("v1.1.2");
  change("Open lazily", {kCleanUp});
  release("v1.1.3");
  EXPECT_THAT(affected(), ElementsAre("v1.1", "v1.1.1", "v1.1.2"));
}

TEST_F(PullRequest, OnlyItsCommitAtTheFixBringsTheFlaw) {
  const git::ObjectId fork = repo.head();
  inducing = merge_request(kFlaw);
  release("v1.1");
  repair();
  repo.branch("stable", fork);
  change("Open lazily", {kCleanUp});
  release("v1.0.1");
  EXPECT_THAT(affected(), ElementsAre("v1.1"));
}

}  // namespace
}  // namespace tracevic::releases
