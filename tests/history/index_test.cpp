#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <csignal>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "history/file_history.h"
#include "history/path_record.h"
#include "support/random_history.h"

namespace tracevic::history {
namespace {

namespace fs = std::filesystem;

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
  /// Returns how many commits, trees and files had to be read or compared.
  uint64_t expect_same_as_with_no_cache() const {
    SharedHistory without;
    SharedHistory with{.cache_dir = cache.path()};
    EXPECT_EQ(describe(with), describe(without));
    return with.work[Counter::kIndexedCommits] + with.work[Counter::kTreeDiffs] + with.work[Counter::kCommitDiffs] +
           with.work[Counter::kDiffs];
  }
  fs::path build(const fs::path& repository, uint64_t limit = UINT64_MAX) const {
    SharedHistory shared{.cache_dir = cache.path(), .cache_limit = limit};
    return History(repository, shared).update_index().first;
  }
  fs::path build() const { return build(script.path()); }

  ScriptedRepository script;
  TemporaryFolder cache;
  std::vector<git::ObjectId> commits = write_random_history(script, 7, 40);
};

TEST_F(IndexTest, KeepsWhatAQueryLearns) {
  EXPECT_GT(expect_same_as_with_no_cache(), 0);
  EXPECT_EQ(expect_same_as_with_no_cache(), 0);
}

TEST_F(IndexTest, OnceFilledAnswersWithoutWalkingOrDiffing) {
  build();
  SharedHistory shared{.cache_dir = cache.path()};
  describe(shared);
  EXPECT_EQ(shared.work[Counter::kIndexedCommits] + shared.work[Counter::kTreeDiffs], 0);
  EXPECT_GT(shared.work[Counter::kStoredDeltas], 10 * shared.work[Counter::kDiffs]);  // Only renames are diffed.
  expect_same_as_with_no_cache();
}

TEST_F(IndexTest, WalksOnceForAFolderAndNotIntoOthers) {
  script.branch("own", {});
  for (const char* text : {"1\n", "2\n", "3\n"}) {
    script.commit("Sources", {{"lib/a.c", text}, {"lib/b.c", text}});
    script.commit("Manual", {{"docs/a.md", text}});
  }
  SharedHistory shared;
  History history(script.path(), shared);
  for (const char* path : {"lib/a.c", "lib/b.c"}) EXPECT_EQ(history.path_log(script.head(), path)->revisions.size(), 3);
  EXPECT_EQ(shared.work[Counter::kIndexedCommits], 6);
  EXPECT_EQ(shared.work[Counter::kTreeDiffs], 6 + 3);
}

TEST_F(IndexTest, KnowsEachPathInEachCommitAsGitDoes) {
  SharedHistory shared;
  History history(script.path(), shared);
  // One commit after another, so that the records grow in steps.
  for (const git::ObjectId& commit : commits) {
    for (const std::string& path : files_in(script, commit)) {
      std::set<std::string> logged;
      for (const PathRevision& revision : history.path_log(commit, path)->revisions)
        logged.insert(revision.commit.hex());
      const std::string listing = script.git({"rev-list", "--remove-empty", commit.hex(), "--", path});
      EXPECT_THAT(logged, testing::UnorderedElementsAreArray(split(listing, '\n'))) << path;
    }
  }
  const std::shared_ptr<const CommitGraph> graph = history.graph_with(commits);
  for (const std::string& path : files_in(script, commits.back())) {
    const PathRecord record = history.path_record(*graph, path);
    for (const PathTimeline timeline(*graph, record); const git::ObjectId& commit : commits)
      EXPECT_EQ(timeline.blob_in(*graph->find(commit)), history.repository().file(commit, path));
  }
}

TEST_F(IndexTest, FindsWhoLastHadADeletedFile) {
  script.branch("own", {});
  const git::ObjectId root = script.commit("Start", {{"a.c", "1\n"}, {"b.c", "1\n"}});
  script.branch("side", root);
  const git::ObjectId holder = script.commit("Edit", {{"a.c", "2\n"}});
  const git::ObjectId deletion = script.commit("Delete", {{"a.c", {}}});
  script.switch_to("own");
  script.commit("Other", {{"b.c", "2\n"}});
  const git::ObjectId merge = script.merge("Merge", {deletion}, {{"a.c", {}}});
  SharedHistory shared;
  History history(script.path(), shared);
  EXPECT_EQ(history.last_holder(merge, "a.c"), holder);
  EXPECT_FALSE(history.last_holder(merge, "never/there.c"));
}

TEST_F(IndexTest, CatchesUpWithOnlyTheNewCommits) {
  build();
  script.branch("b0", commits[20]);
  commits.assign(4, script.commit("Rewritten", {{"a.c", "other();\n"}}));
  SharedHistory shared{.cache_dir = cache.path()};
  describe(shared);
  EXPECT_EQ(shared.work[Counter::kIndexedCommits], 1);
  EXPECT_EQ(shared.work[Counter::kTreeDiffs], 1);
  expect_same_as_with_no_cache();
}

TEST_F(IndexTest, OutlivesTheCommitsThatItKnew) {
  for (const bool wants_whole_graph : {false, true}) {
    script.branch("own", {});
    const git::ObjectId kept = script.commit("Start", {{"lib/a.c", "1\n"}, {"top.c", "1\n"}});
    const git::ObjectId dropped = script.commit("Mistake", {{"lib/a.c", "2\n"}});
    SharedHistory shared{.cache_dir = cache.path()};
    History(script.path(), shared).path_log(dropped, "top.c");
    script.branch("own", kept);
    script.git({"reflog", "expire", "--expire=now", "--all"});
    script.git({"gc", "--quiet", "--prune=now"});
    History history(script.path(), shared);
    EXPECT_EQ(wants_whole_graph ? history.path_record(*history.graph_with({&kept, 1}), "lib/a.c").commits.size()
                                : history.path_log(kept, "lib/a.c")->revisions.size(),
              1);
    fs::remove_all(cache.path() / "index");
  }
}

TEST_F(IndexTest, IsNotUsedOnceAReplaceRefChangesHistory) {
  build();
  script.git({"replace", "--graft", commits[commits.size() - 4].hex(), commits[0].hex()});
  expect_same_as_with_no_cache();
}

TEST_F(IndexTest, KeepsNothingOfAnUncommittedText) {
  for (int run = 1; run <= 2; ++run) {
    SharedHistory shared{.cache_dir = cache.path()};
    History history(script.path(), shared);
    history.delta({{}, history.repository().hold(std::make_shared<std::string>("secret();\n")), "a.c"});
    EXPECT_EQ(shared.work[Counter::kDiffs], 1);
  }
  EXPECT_TRUE(fs::is_empty(cache.path()));
}

TEST_F(IndexTest, GivesRightAnswersHoweverItIsDamaged) {
  const fs::path path = build();
  const std::string sound = read_file(path);
  for (size_t place = 0; place < sound.size(); place += sound.size() / 7 + 1) {
    write_file(path, sound.substr(0, place));
    expect_same_as_with_no_cache();
    write_file(path, std::string(sound).replace(place, 3000, 3000, '\x55'));
    expect_same_as_with_no_cache();
    expect_same_as_with_no_cache();
    EXPECT_EQ(expect_same_as_with_no_cache(), 0);
  }
}

TEST_F(IndexTest, GivesRightAnswersFromAMixOfRows) {
  // Two graphs that grew in other orders number the same commits differently.
  const fs::path path = build();
  const fs::path other = cache.path() / "other";
  fs::rename(path, other);
  {
    SharedHistory shared{.cache_dir = cache.path()};
    History history(script.path(), shared);
    for (const git::ObjectId& commit : commits) history.path_log(commit, "a.c");
  }
  const std::string own = read_file(path);
  for (int bit = 0; bit < 6; ++bit) {
    for (const std::string& change :
         {fmt::format("ATTACH '{}' AS other; REPLACE INTO paths SELECT * FROM other.paths", other.string()),
          std::string("DELETE FROM paths")}) {
      write_file(path, own);
      sqlite3* database = nullptr;
      sqlite3_open(path.c_str(), &database);
      const std::string sql = fmt::format("{} WHERE key >> {} & 1 = {}", change, bit / 2, bit % 2);
      EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
      sqlite3_close(database);
      expect_same_as_with_no_cache();
    }
  }
}

TEST_F(IndexTest, ServesSeveralWritersAtOnce) {
  std::vector<std::jthread> writers;
  writers.reserve(4);
  for (int i = 0; i < 2; ++i) {
    writers.emplace_back([&] { build(); });
    writers.emplace_back([&] { expect_same_as_with_no_cache(); });
  }
  writers.clear();
  expect_same_as_with_no_cache();
}

TEST_F(IndexTest, DropsTheLeastRecentlyUsedIndexToStayInItsLimit) {
  const TemporaryFolder clones;
  for (const char* name : {"a", "b"}) script.git({"clone", "--quiet", "--mirror", ".", clones.path() / name});
  const fs::path used = build();
  const fs::path unused = build(clones.path() / "a");
  fs::last_write_time(used, fs::last_write_time(used) - std::chrono::hours(2));
  fs::last_write_time(unused, fs::last_write_time(unused) - std::chrono::hours(1));
  build();
  const fs::path newest = build(clones.path() / "b", file_size(used) * 5 / 2);
  EXPECT_TRUE(exists(used));
  EXPECT_FALSE(exists(unused));
  EXPECT_TRUE(exists(newest));
}

TEST_F(IndexTest, KeepsWhatItHadWhenTheDiskFills) {
  const fs::path path = build();
  std::string large;
  for (int line = 0; line < 20000; ++line)
    large += fmt::format("f{}();\n", std::hash<std::string>()(std::to_string(line)));
  commits.push_back(script.commit("Large", {{"large.c", large}}));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{file_size(path) + 8192, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(build(), Error);
  expect_same_as_with_no_cache();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  expect_same_as_with_no_cache();
}

}  // namespace
}  // namespace tracevic::history
