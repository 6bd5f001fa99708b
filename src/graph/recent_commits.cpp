#include "graph/recent_commits.h"

#include <set>

#include "base/keep_best.h"
#include "git/path.h"

namespace tracevic {
namespace {

constexpr size_t kMostCommits = 16;
constexpr size_t kMostVisited = 40;
constexpr size_t kMostFiles = 3;

/// The newest commits by their dates, never a parent before the child that led to it.
std::vector<CommitPtr> walk_back(Repository& repository, const ObjectId& start) {
  std::vector<CommitPtr> found;
  std::vector<CommitPtr> open{repository.commit(start)};
  std::set<ObjectId> seen{start};
  while (!open.empty() && found.size() < kMostCommits && seen.size() < kMostVisited) {
    const auto newest = std::ranges::max_element(open, {}, [](const CommitPtr& commit) { return commit->commit_time; });
    const CommitPtr commit = *newest;
    open.erase(newest);
    if (commit->parents.size() == 1) found.push_back(commit);
    for (const ObjectId& parent : commit->parents) {
      if (seen.insert(parent).second) open.push_back(repository.commit(parent));
    }
  }
  return found;
}

}  // namespace

std::vector<RecentCommit> read_recent_commits(History& history, const Fix& fix) {
  const SourceFile& main = fix.files.front()->source;
  std::vector<RecentCommit> recent;
  std::vector<DeltaKey> keys;
  for (const CommitPtr& commit : walk_back(history.repository(), main.commit())) {
    const ChangesPtr changes = history.changes(*commit);
    std::vector<const Change*> files;
    for (const Change& change : changes->files) files.push_back(&change);
    keep_best(files, kMostFiles, [&](const Change* change) { return path_affinity(change->path, main.path()); });
    RecentCommit& added = recent.emplace_back(RecentCommit{commit->id});
    for (const Change* change : files) {
      added.changes.push_back(
          {{change->path}, {{.commit = commit->id, .blob = change->after, .time = commit->commit_time}}});
      // Other kinds of file may be huge or binary. They count as changed, with no lines.
      keys.push_back(language_of(change->path) != nullptr ? DeltaKey{change->before, change->after} : DeltaKey{});
    }
  }
  const std::vector<DeltaPtr> deltas = history.deltas(keys);
  auto delta = deltas.begin();
  for (RecentCommit& commit : recent) {
    for (FileHistory& file : commit.changes) file.revisions.front().parents.push_back({kNoRevision, *delta++});
  }
  return recent;
}

}  // namespace tracevic
