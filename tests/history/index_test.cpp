#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "base/file.h"
#include "history/file_history.h"
#include "support/random_history.h"

namespace tracevic::history {
namespace {

class IndexTest : public testing::Test {
 protected:
  /// All that tracing reads of the last few commits' files, as text.
  std::string describe(SharedHistory& shared) const {
    History history(script.path(), shared);
    std::string text;
    for (const git::ObjectId& commit : std::span(commits).last(4)) {
      for (const std::string& path : files_in(script, commit)) {
        for (const FileHistoryPtr file = load_file_history(history, commit, path);
             const Revision& revision : file->revisions) {
          text += fmt::format("\n{} {} {} {}", revision.commit.hex(), revision.blob.hex(), revision.time,
                              revision.is_merge);
          for (const auto& parent : revision.parents)
            text += fmt::format(" {} {}", parent.revision, parent.delta->added_text());
        }
      }
    }
    return text;
  }
  void expect_same_as_git(uint64_t most_git_walks = 0) const {
    SharedHistory without;
    SharedHistory with{.cache_dir = cache.path()};
    EXPECT_EQ(describe(with), describe(without));
    EXPECT_LE(with.work[Counter::kGitWalks], most_git_walks);
  }
  void build(const Progress& progress = {}) const {
    SharedHistory shared{.cache_dir = cache.path(), .index_progress = progress};
    History(script.path(), shared).update_index();
  }
  std::filesystem::path index_path() const { return Index::location(cache.path(), git::Repository(script.path())); }

  ScriptedRepository script;
  TemporaryFolder cache;
  std::vector<git::ObjectId> commits = write_random_history(script, 7, 40);
};

TEST_F(IndexTest, AnswersAsGitDoesWithoutWalkingOrDiffing) {
  build();
  expect_same_as_git();
  SharedHistory shared{.cache_dir = cache.path()};
  describe(shared);
  EXPECT_GT(shared.work[Counter::kStoredDeltas], 10 * shared.work[Counter::kDiffs]);  // Only renames are diffed.
}

TEST_F(IndexTest, KnowsEachPathInEachCommitAsGitDoes) {
  build();
  const std::vector<std::string> paths = files_in(script, commits.back());
  for (const bool is_indexed : {true, false}) {
    SharedHistory shared{.cache_dir = is_indexed ? cache.path() : ""};
    History history(script.path(), shared);
    const Cover cover = history.cover({}, commits);
    const std::vector<PathRecord> records = history.path_records(cover, paths);
    EXPECT_EQ(shared.work[Counter::kGitWalks], is_indexed ? 0 : 1);
    for (size_t i = 0; i < paths.size(); ++i) {
      const PathTimeline timeline(*cover.graph, records[i]);
      for (const git::ObjectId& commit : commits)
        EXPECT_EQ(timeline.blob_in(*cover.graph->find(commit)), history.repository().file(commit, paths[i]));
    }
  }
}

TEST_F(IndexTest, CatchesUpWithNewAndRewrittenCommits) {
  build();
  script.branch("b0", commits[20]);
  commits.push_back(script.commit("Rewritten", {{"a.c", "other();\n"}}));
  script.git({"gc", "--quiet", "--prune=now"});
  commits.assign(4, commits.back());
  SharedHistory shared{.cache_dir = cache.path()};
  describe(shared);
  EXPECT_EQ(shared.work[Counter::kIndexedCommits], 1);
  expect_same_as_git();
}

TEST_F(IndexTest, IsRebuiltWhenAReplaceRefChangesHistory) {
  build();
  script.git({"replace", "--graft", commits[commits.size() - 4].hex(), commits[0].hex()});
  expect_same_as_git();
}

TEST_F(IndexTest, GivesRightAnswersHoweverItIsDamaged) {
  build();
  const std::string sound = read_file(index_path());
  for (size_t place = 0; place < sound.size(); place += sound.size() / 7 + 1) {
    write_file(index_path(), sound.substr(0, place));
    expect_same_as_git(1);
    write_file(index_path(), std::string(sound).replace(place, 3000, 3000, '\x55'));
    expect_same_as_git(1);
    expect_same_as_git();
  }
}

TEST_F(IndexTest, ServesSeveralWritersAtOnce) {
  std::vector<std::jthread> writers;
  writers.reserve(3);
  for (int i = 0; i < 3; ++i) writers.emplace_back([&] { build(); });
  writers.clear();
  expect_same_as_git();
}

TEST_F(IndexTest, KeepsWhatItHadWhenTheDiskFills) {
  build();
  std::string large;
  for (int line = 0; line < 20000; ++line)
    large += fmt::format("f{}();\n", std::hash<std::string>()(std::to_string(line)));
  commits.push_back(script.commit("Large", {{"large.c", large}}));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{std::filesystem::file_size(index_path()) + 8192, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(build(), Error);
  expect_same_as_git(100);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  expect_same_as_git();
}

}  // namespace
}  // namespace tracevic::history
