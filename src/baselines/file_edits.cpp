#include "baselines/file_edits.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace tracevic::baselines {
namespace {

/// Each renamed file's new path, by its old one.
std::map<std::string, std::string> renames(git::Repository& repository, const git::ObjectId& commit,
                                           const git::ObjectId& parent) {
  const std::string listing = repository.run(
      {"diff-tree", "-r", "-z", "-M", "-l1000", "--diff-filter=R", "--name-status", parent.hex(), commit.hex()});
  const std::vector<std::string_view> fields = split(listing, '\0');
  std::map<std::string, std::string> paths;
  for (size_t i = 0; i + 2 < fields.size(); i += 3) paths.emplace(fields[i + 1], fields[i + 2]);
  return paths;
}

}  // namespace

std::vector<FileEdit> file_edits(history::History& history, const git::Commit& commit, const git::ObjectId& parent) {
  return file_edits(history, *history.changes(commit, parent), commit.id, parent);
}

std::vector<FileEdit> file_edits(history::History& history, const history::Changes& changes,
                                 const git::ObjectId& commit, const git::ObjectId& parent) {
  std::map<std::string, FileEdit> by_path;
  for (const git::Change& change : changes.files)
    by_path[change.path] = {change.path, change.path, {change.before, change.after}};

  const auto has_empty = [&](git::ObjectId git::Change::*side) {
    return std::ranges::count(changes.files, git::ObjectId(), side) > 0;
  };
  if (commit && has_empty(&git::Change::before) && has_empty(&git::Change::after)) {
    for (const auto& [old_path, path] : renames(history.repository(), commit, parent)) {
      if (!by_path.contains(old_path) || !by_path.contains(path)) continue;  // A symbolic link.
      by_path[path].old_path = old_path;
      by_path[path].blobs.before = by_path.extract(old_path).mapped().blobs.before;
    }
  }
  std::vector<FileEdit> edits;
  edits.reserve(by_path.size());
  for (auto& [path, edit] : by_path) edits.push_back(std::move(edit));
  return edits;
}

std::vector<history::DeltaPtr> deltas_of(history::History& history, const std::vector<FileEdit>& edits) {
  std::vector<history::DeltaKey> keys(edits.size());
  std::ranges::transform(edits, keys.begin(), &FileEdit::blobs);
  return history.deltas(keys);
}

}  // namespace tracevic::baselines
