#pragma once

// This folder answers questions about a repository's past. History gives the plain facts: the revisions of a path, the
// files that a commit changed, and the delta between two blobs. It works each out when first asked, and keeps it in the
// index (index.h). file_history.h joins a path's revisions across renames, and Tracer follows one line back through
// them, which gives its chain. Ancestry tells which tags hold a commit. A Session shares caches between fixes.
//
//   Session session;
//   Tracer tracer(*session.open("."));
//   const FileHistory* file = tracer.open({{commit, "src/packet.c"}}).front();
//   for (const Step& step : tracer.trace({file, 0, line}, {&lines, line}).steps) show(step.kind,
//   step.place.at().commit);

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/cache.h"
#include "history/path_log.h"
#include "history/work.h"

namespace tracevic::history {

class CommitGraph;
class Index;
struct PathRecord;

/// Told how far a long job has come. It is called from one thread at a time.
using Progress = std::function<void(std::string_view stage, size_t done, size_t total)>;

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

/// What all the repositories of one run share. The caches are keyed by content, and bounded.
struct SharedHistory {
  std::filesystem::path cache_dir;    // Empty: no index is read or written.
  uint64_t cache_limit = UINT64_MAX;  // The most bytes of indexes to keep there.
  Progress index_progress;
  Cache<Delta> deltas{224U << 20U};
  Work work;
};

/// The facts of a repository's history. They are the same whatever the index holds, and whether or not it can be read
/// or written. Any thread may use it.
class History {
 public:
  History(const std::filesystem::path& path, SharedHistory& shared);
  /// Saves.
  ~History();

  git::Repository& repository() { return repository_; }
  SharedHistory& shared() { return shared_; }

  /// Puts the facts of all branches and tags in the index, and throws if it cannot. Returns its file and its number of
  /// commits.
  std::pair<std::filesystem::path, size_t> update_index();
  /// Writes what has been learnt to the index, if it can.
  void save();

  /// Says that about this many fixes are coming. One walk of all branches and tags can then serve them all.
  void expect_fixes(size_t count) { expected_fixes_ = count; }
  /// Says that the logs of these paths in their commits are about to be read, so that all threads can share the walk.
  void expect_logs(std::span<const std::pair<git::ObjectId, std::string>> files);

  std::shared_ptr<const PathLog> path_log(const git::ObjectId& commit, std::string_view path);
  /// For a commit with no file at `path`: the commit that last had one, if any did.
  git::ObjectId last_holder(const git::ObjectId& commit, std::string_view path);
  /// A graph that holds these commits, and perhaps others.
  std::shared_ptr<const CommitGraph> graph_with(std::span<const git::ObjectId> commits);
  /// Numbered as `graph` is, which must come from `graph_with`.
  PathRecord path_record(const CommitGraph& graph, std::string_view path);
  ChangesPtr changes(const git::Commit& commit, const git::ObjectId& parent);
  ChangesPtr changes(const git::Commit& commit) { return changes(commit, commit.first_parent()); }
  std::vector<DeltaPtr> deltas(std::span<const DeltaKey> keys);
  DeltaPtr delta(const DeltaKey& key) { return deltas({&key, 1}).front(); }

  Cache<Predecessor>& predecessors() { return predecessors_; }

 private:
  /// What `use` makes of a graph that holds `commits`.
  template <class Use>
  auto with_graph(std::span<const git::ObjectId> commits, const Use& use);

  git::Repository repository_;
  SharedHistory& shared_;
  std::unique_ptr<Index> index_;
  std::atomic<size_t> expected_fixes_ = 1;
  Cache<PathLog> logs_{2U << 20U};
  Cache<Changes> changes_{4U << 20U};
  Cache<Predecessor> predecessors_{1U << 20U};
};

}  // namespace tracevic::history
