#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "base/cache.h"
#include "history/index.h"
#include "history/work.h"

namespace tracevic::history {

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

/// The commits of all tags and branches, and a few more.
struct Cover {
  std::vector<std::string> tips;             // For `git rev-list`.
  std::shared_ptr<const CommitGraph> graph;  // It may hold other commits too.
  std::shared_ptr<Index> index;              // The one that the graph belongs to, if any.
};

/// What all the repositories of one run share. The caches are keyed by content, and bounded.
struct SharedHistory {
  std::filesystem::path cache_dir;  // Empty: no index is read or written.
  /// Picks the files with a language front end, whose deltas the index stores.
  std::function<bool(std::string_view)> is_source = [](std::string_view) { return true; };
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
