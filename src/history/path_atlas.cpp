#include "history/path_atlas.h"

#include <algorithm>

#include "history/predecessor.h"

namespace tracevic::history {

void PathAtlas::add(const std::vector<std::string>& paths) {
  std::vector<std::string> added;
  std::ranges::copy_if(paths, std::back_inserter(added), [&](const auto& path) { return !entries_.contains(path); });
  if (added.empty()) return;
  for (size_t i = 0; PathRecord & record : history_.path_records(ancestry_.cover(), added))
    entries_.try_emplace(added[i++], ancestry_.graph(), std::move(record));
}

git::ObjectId PathAtlas::blob(CommitNumber commit, const std::string& path) const {
  return entries_.at(path).timeline.blob_in(commit);
}

std::vector<PathAtlas::Edit> PathAtlas::edits(const std::string& path) const {
  const CommitGraph& graph = ancestry_.graph();
  std::vector<CommitNumber> commits = entries_.at(path).record.commits;
  std::erase_if(commits, [&](CommitNumber commit) {
    return commit >= graph.size() || !ancestry_.is_covered(commit) || graph.parents(commit).size() > 1;
  });
  ancestry_.sort(commits);
  std::vector<Edit> edits;
  for (const CommitNumber commit : commits) {
    const std::span<const CommitNumber> parents = graph.parents(commit);
    const DeltaKey key{parents.empty() ? git::ObjectId() : blob(parents.front(), path), blob(commit, path)};
    if (key.before != key.after) edits.push_back({commit, key});
  }
  return edits;
}

std::vector<std::string> PathAtlas::next_names(const std::string& path, const BitSet& renamers) const {
  std::vector<std::string> names;
  for (const Edit& edit : edits(path)) {
    if (edit.key.after || !renamers[edit.commit]) continue;
    const git::CommitPtr commit = history_.repository().commit(ancestry_.graph().id(edit.commit));
    std::string name = find_successor(history_, *commit, {path, edit.key.before});
    if (!name.empty()) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace tracevic::history
