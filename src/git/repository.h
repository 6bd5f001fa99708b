#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/cache.h"
#include "git/objects.h"
#include "git/process_pool.h"

namespace tracevic {

/// A file's bytes; null if the repository lacks the object or it is larger than kLargestFile.
using BlobPtr = std::shared_ptr<const std::string>;
constexpr size_t kLargestFile = 16U << 20U;

/// A commit and the parent to compare it with; no parent for a root commit.
struct Comparison {
  ObjectId commit;
  ObjectId parent;
};

/// Read-only access to one repository through git's plumbing. Any thread may use it.
class Repository {
 public:
  /// Opens the repository that holds `path`.
  explicit Repository(const std::filesystem::path& path);

  /// The commit that a revision names. Throws if there is none, or several.
  ObjectId resolve(std::string_view revision);
  std::optional<ObjectId> try_resolve(std::string_view revision);

  CommitPtr commit(const ObjectId& id);
  std::vector<CommitPtr> commits(std::span<const ObjectId> ids);
  BlobPtr blob(const ObjectId& id);
  /// Hands over each blob in turn, keeping none.
  void read_blobs(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive);
  /// The folder at `path` ("" for the top) in a commit; null if there is none.
  std::shared_ptr<const Tree> folder(const ObjectId& commit, std::string_view path);
  /// The blob of the regular file at `path` in a commit; empty if there is none.
  ObjectId file(const ObjectId& commit, std::string_view path);

  /// The regular files that differ, by path, for each comparison in turn. Renames are not detected.
  void read_changes(std::span<const Comparison> comparisons,
                    const std::function<void(size_t, std::vector<Change>)>& receive);

  /// `arguments` behind the options that point git at this repository and keep it from running configured programs.
  std::vector<std::string> command(std::vector<std::string> arguments) const;
  /// The output of a plumbing command.
  std::string run(std::vector<std::string> arguments, std::string_view input = {}) const;

  /// Whether a shallow clone's history is cut at this commit. Such a commit is reported with no parents.
  bool is_cut_off(const ObjectId& commit) const { return layout_.cut_off.contains(commit); }
  /// The git folder that all the repository's worktrees share.
  const std::filesystem::path& common_dir() const { return layout_.common_dir; }
  /// Changes when the same commit ids come to mean another history: by deepening, grafts or replace refs.
  uint64_t history_fingerprint() const { return layout_.fingerprint; }

 private:
  struct Layout {
    std::filesystem::path git_dir;
    std::filesystem::path common_dir;
    std::unordered_set<ObjectId> cut_off;
    uint64_t fingerprint = 0;
  };
  struct CachedBlob {
    BlobPtr text;
    size_t bytes() const { return text ? text->size() : 0; }
  };

  static Layout discover(const std::filesystem::path& path);
  void read_objects(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive);
  std::shared_ptr<const Tree> tree(const ObjectId& id);

  Layout layout_;
  ProcessPool cat_file_;
  ProcessPool diff_tree_;
  Cache<Commit> commits_{8U << 20U};
  Cache<Tree> trees_{4U << 20U};
  Cache<CachedBlob> blobs_{8U << 20U};
};

/// `git diff-tree` arguments that list changes for the comparisons given on standard input.
std::vector<std::string> diff_tree_arguments();
/// The lines that ask such a process for one comparison, and the reader of its answer.
std::string changes_request(const Comparison& comparison);
std::vector<Change> read_changes_reply(GitProcess& diff_tree);

}  // namespace tracevic
