#pragma once

// This folder reads a git repository, and never changes it. A Repository gets stored objects (object_store.h), parses
// them into values (objects.h), and caches those. Objects come straight from the pack files where they can (packs.h),
// and otherwise from git's plumbing commands (process.h). layout.h finds the repository and decides how git is started
// there, so that no program which the repository's own settings name is run. partial_clone.h fetches the files that a
// partial clone lacks. line_diff.h compares two texts in this process, with git's own algorithm.
//
//   Repository repository("curl");
//   const CommitPtr fix = repository.commit(repository.resolve("HEAD"));
//   const BlobPtr before = repository.blob(repository.file(fix->first_parent(), "lib/url.c"));
//   const BlobPtr after = repository.blob(repository.file(fix->id, "lib/url.c"));
//   for (const TextHunk& hunk : diff_lines(*before, *after)) show(hunk.removed, hunk.added);

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/cache.h"
#include "git/objects.h"
#include "git/process.h"

namespace tracevic::git {

struct Layout;
class ObjectStore;
class PartialClone;

/// A file's bytes; null if the repository lacks the object or it is larger than kLargestFile.
using BlobPtr = std::shared_ptr<const std::string>;
constexpr size_t kLargestFile = 16U << 20U;

/// Access to one repository. Nothing is written to it but the objects that a partial clone lacks, which are fetched
/// when they are read. Any thread may use it.
class Repository {
 public:
  /// Opens the repository that holds `path`. With an empty path, git's variables such as GIT_DIR say where it is.
  explicit Repository(const std::filesystem::path& path);
  ~Repository();

  /// The commit that a revision names. Throws if there is none, or several.
  ObjectId resolve(std::string_view revision);
  std::optional<ObjectId> try_resolve(std::string_view revision);

  CommitPtr commit(const ObjectId& id);
  std::vector<CommitPtr> commits(std::span<const ObjectId> ids);
  BlobPtr blob(const ObjectId& id);
  /// Calls `receive` for each blob in turn. They are not cached.
  void read_blobs(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive);
  /// Makes a text readable as a blob for as long as this object lives, without storing it. Returns its id.
  ObjectId hold(BlobPtr text);
  /// Whether the id names such a text.
  bool is_held(const ObjectId& id) { return bool(held(id)); }
  /// Says that these blobs are about to be read one by one, so that a partial clone gets them in one fetch.
  void prefetch(std::span<const ObjectId> ids);
  /// Those of `ids` that reading would have to fetch, sorted.
  std::vector<ObjectId> unfetched(std::span<const ObjectId> ids);
  /// The folder at `path` ("" for the top) in a commit; null if there is none.
  std::shared_ptr<const Tree> folder(const ObjectId& commit, std::string_view path);
  /// The blob of the regular file at `path` in a commit; empty if there is none.
  ObjectId file(const ObjectId& commit, std::string_view path);

  /// The regular files that differ between two commits, by path. `parent` is empty for a root commit. Renames are not
  /// detected.
  std::vector<Change> changes(const ObjectId& commit, const ObjectId& parent);

  /// How to start a plumbing command here. It cannot reach the network.
  Command command(std::vector<std::string> arguments) const;
  /// The output of a plumbing command.
  std::string run(std::vector<std::string> arguments, std::string_view input = {}) const;

  /// Whether a shallow clone's history is cut at this commit. Such a commit is reported with no parents.
  bool is_cut_off(const ObjectId& commit) const;
  /// The git folder that all the repository's worktrees share.
  const std::filesystem::path& common_dir() const;
  /// Changes when the same commit ids come to mean another history: by deepening, grafts or replace refs.
  uint64_t history_fingerprint() const;
  const Layout& layout() const { return *layout_; }
  /// For walks of the whole history, whose objects are not worth caching.
  ObjectStore& objects() { return *objects_; }

 private:
  struct CachedBlob {
    BlobPtr text;
    size_t bytes() const { return text ? text->size() : 0; }
  };

  std::vector<ObjectId> files_beside(const ObjectId& blob);
  std::shared_ptr<const Tree> tree(const ObjectId& id);
  std::optional<ObjectId> look_up(std::string_view revision);
  std::optional<ObjectId> commit_hidden_by_ref(std::string_view revision, const ObjectId& found);
  BlobPtr held(const ObjectId& id);

  std::unique_ptr<const Layout> layout_;
  std::mutex held_mutex_;
  std::unordered_map<ObjectId, BlobPtr> held_;
  std::unique_ptr<PartialClone> partial_;
  Cache<Tree> homes_{4U << 20U};  // In a partial clone: by blob, the folder where it was last looked up.
  std::unique_ptr<ObjectStore> objects_;
  Cache<Commit> commits_{8U << 20U};
  Cache<Tree> trees_{16U << 20U};
  Cache<CachedBlob> blobs_{8U << 20U};
};

}  // namespace tracevic::git
