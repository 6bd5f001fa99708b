#pragma once

// This folder answers questions about a repository's past. History gives the plain facts: the revisions of a path, the
// files that a commit changed, and the delta between two blobs. It takes them from the index (index.h) if there is one,
// and from git if not. file_history.h joins a path's revisions across renames, and Tracer follows one line back through
// them, which gives its chain. Ancestry tells which tags hold a commit. A Session shares caches between fixes.
//
//   Session session;
//   Tracer tracer(*session.open("."));
//   const FileHistory* file = tracer.open({{commit, "src/packet.c"}}).front();
//   for (const Step& step : tracer.trace({file, 0, line}, {&lines, line}).steps) show(step.kind,
//   step.place.at().commit);

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>

#include "base/cache.h"
#include "history/index.h"

namespace tracevic::history {

enum class Counter { kGitWalks, kIndexWalks, kDiffs, kStoredDeltas, kIndexedCommits, kParses, kUnindexedRepositories };
constexpr std::array<std::string_view, 7> kCounterNames{
    "git_walks", "index_walks", "diffs", "stored_deltas", "indexed_commits", "parses", "unindexed_repositories"};

enum class Stage { kFix, kHistories, kLineage, kCandidates, kGraphs, kNetwork, kAnswer };
constexpr std::array<std::string_view, 7> kStageNames{"fix",    "histories", "lineage", "candidates",
                                                      "graphs", "network",   "answer"};

/// How much was done, so that speed can be tested without a clock, and where the time went. No result depends on it.
class Work {
 public:
  void count(Counter counter, uint64_t amount = 1) { counts_[static_cast<size_t>(counter)] += amount; }
  uint64_t operator[](Counter counter) const { return counts_[static_cast<size_t>(counter)]; }
  /// Summed over threads.
  double seconds(Stage stage) const { return static_cast<double>(nanoseconds_[static_cast<size_t>(stage)]) / 1e9; }

  /// Runs `body` and books its time under `stage`.
  template <class Body>
  auto timed(Stage stage, const Body& body) {
    const Timer timer{nanoseconds_[static_cast<size_t>(stage)]};
    return body();
  }

 private:
  struct Timer {
    std::atomic<uint64_t>& total;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    ~Timer() { total += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count(); }
  };

  std::array<std::atomic<uint64_t>, kCounterNames.size()> counts_{};
  std::array<std::atomic<uint64_t>, kStageNames.size()> nanoseconds_{};
};

/// The files that one commit changed against one parent, by path.
struct Changes {
  std::vector<git::Change> files;

  size_t bytes() const { return files.size() * (sizeof(git::Change) + 48); }
};
using ChangesPtr = std::shared_ptr<const Changes>;

/// The file that a newly added file's lines came from.
struct Predecessor {
  std::string path;  // Empty if there is none.
  git::ObjectId blob;
  bool copied = false;  // That file kept the lines.

  size_t bytes() const { return sizeof(Predecessor) + path.size(); }
};

/// A commit graph that holds all the tags and branches, and any other commits that were asked for.
struct Cover {
  std::vector<std::string> tips;             // For `git rev-list`.
  std::shared_ptr<const CommitGraph> graph;  // It may hold more than the tips lead to.
  std::shared_ptr<Index> index;              // The one that the graph belongs to, if any.
};

/// What all the repositories of one run share. The caches are keyed by content, and bounded.
struct SharedHistory {
  std::filesystem::path cache_dir;  // Empty: no index is read or written.
  Progress index_progress;
  Cache<Delta> deltas{224U << 20U};
  Work work;
};

/// The facts of a repository's history, from its index where there is one and from git otherwise; the answers are the
/// same. An index that lags catches up, and a damaged one is rebuilt. Any thread may use it.
class History {
 public:
  History(const std::filesystem::path& path, SharedHistory& shared);

  git::Repository& repository() { return repository_; }
  SharedHistory& shared() { return shared_; }

  /// Builds the index, or brings it up to date. Returns it.
  std::shared_ptr<Index> update_index();

  /// Says that about this many fixes are coming. With no index, a walk of the whole history can then serve them all.
  void expect_fixes(size_t count) { expected_fixes_ = count; }
  /// The index, once it holds `commit`; null if there is none or it cannot be written.
  std::shared_ptr<Index> index_with(const git::ObjectId& commit);

  /// `commit` must have a file at `path`.
  std::shared_ptr<const PathLog> path_log(const git::ObjectId& commit, std::string_view path);
  /// `refs` are the commits of all tags and branches.
  Cover cover(std::span<const git::ObjectId> refs, std::span<const git::ObjectId> also);
  /// For paths that some commit of `cover` has, numbered as its graph is.
  std::vector<PathRecord> path_records(const Cover& cover, std::span<const std::string> paths);
  ChangesPtr changes(const git::Commit& commit, const git::ObjectId& parent);
  ChangesPtr changes(const git::Commit& commit) { return changes(commit, commit.first_parent()); }
  std::vector<DeltaPtr> deltas(std::span<const DeltaKey> keys);
  DeltaPtr delta(const DeltaKey& key) { return deltas({&key, 1}).front(); }

  Cache<Predecessor>& predecessors() { return predecessors_; }

 private:
  /// What `read` gives from `index`; nullopt if that turns out to be damaged, which has it rebuilt.
  template <class Read>
  auto read_index(const std::shared_ptr<Index>& index, const Read& read) -> std::optional<decltype(read())>;
  void refresh_index(const git::ObjectId& also, bool afresh);
  std::shared_ptr<Index> current_index();

  git::Repository repository_;
  SharedHistory& shared_;
  std::filesystem::path index_path_;
  std::atomic<size_t> expected_fixes_ = 1;
  std::mutex index_mutex_;
  std::shared_ptr<Index> index_;
  bool index_tried_ = false;
  bool index_frozen_ = false;  // It cannot catch up, so git answers for what it lacks.
  Cache<PathLog> logs_{2U << 20U};
  Cache<Changes> changes_{4U << 20U};
  Cache<Predecessor> predecessors_{1U << 20U};
};

}  // namespace tracevic::history
