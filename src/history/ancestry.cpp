#include "history/ancestry.h"

#include <algorithm>

#include "history/path_atlas.h"
#include "history/predecessor.h"

namespace tracevic::history {
namespace {

std::vector<git::ObjectId> commits_of(const std::vector<Ref>& refs, std::span<const git::ObjectId> also) {
  std::vector<git::ObjectId> commits(also.begin(), also.end());
  for (const Ref& ref : refs) commits.push_back(ref.commit);
  return commits;
}

}  // namespace

Ancestry::Ancestry(History& history, std::vector<Ref> refs, std::span<const git::ObjectId> also)
    : refs_(std::move(refs)), graph_(history.graph_with(commits_of(refs_, also))), depths_(graph().size()) {
  for (const Ref& ref : refs_) tips_.push_back(graph().find(ref.commit).value());
  for (CommitNumber commit = 0; commit < graph().size(); ++commit) {
    for (const CommitNumber parent : graph().parents(commit))
      depths_[commit] = std::max(depths_[commit], depths_[parent] + 1);
  }
  find_holders(also);
}

void Ancestry::find_holders(std::span<const git::ObjectId> also) {
  holders_.assign(2, BitSet(refs_.size()));
  holders_of_.assign(graph().size(), kUncovered);
  const auto join = [&](CommitNumber commit, uint32_t added) {
    uint32_t& own = holders_of_[commit];
    if (own == added) return;
    if (holders_[added].includes(holders_[own])) {
      own = added;
    } else if (!holders_[own].includes(holders_[added])) {
      holders_.push_back(BitSet(holders_[own]));
      holders_.back().add(holders_[added]);
      own = holders_.size() - 1;
    }
  };
  for (const git::ObjectId& commit : also) join(graph().find(commit).value(), kUncovered + 1);
  for (size_t ref = 0; ref < refs_.size(); ++ref) {
    holders_.emplace_back(refs_.size()).add(ref);
    join(tips_[ref], holders_.size() - 1);
  }
  for (CommitNumber commit = graph().size(); commit-- > 0;) {
    if (!is_covered(commit)) continue;
    for (const CommitNumber parent : graph().parents(commit)) join(parent, holders_of_[commit]);
  }
}

std::optional<CommitNumber> Ancestry::find(const git::ObjectId& id) const {
  const std::optional<CommitNumber> commit = graph().find(id);
  return commit && is_covered(*commit) ? commit : std::nullopt;
}

BitSet Ancestry::ancestors(CommitNumber commit) const {
  BitSet found(graph().size());
  found.add(commit);
  return ancestors(std::move(found));
}

BitSet Ancestry::ancestors(BitSet commits) const {
  for (CommitNumber next = graph().size(); next-- > 0;) {
    if (!commits[next]) continue;
    for (const CommitNumber parent : graph().parents(next)) commits.add(parent);
  }
  return commits;
}

BitSet Ancestry::brought_by(CommitNumber commit) const {
  BitSet brought = ancestors(commit);
  if (!graph().parents(commit).empty()) brought.remove(ancestors(graph().parents(commit).front()));
  return brought;
}

BitSet Ancestry::descendants(CommitNumber commit) const {
  BitSet found(graph().size());
  found.add(commit);
  for (CommitNumber next = commit + 1; next < graph().size(); ++next) {
    for (const CommitNumber parent : graph().parents(next)) {
      if (found[parent]) found.add(next);
    }
  }
  return found;
}

std::vector<std::string> Ancestry::tags_only_in(const BitSet& some, const BitSet& others) const {
  std::vector<std::string> names;
  for (size_t ref = 0; ref < refs_.size(); ++ref) {
    if (refs_[ref].is_tag && some[tips_[ref]] && !others[tips_[ref]]) names.push_back(refs_[ref].name);
  }
  return names;
}

bool Ancestry::comes_before(CommitNumber a, CommitNumber b) const {
  return depths_[a] != depths_[b] ? depths_[a] < depths_[b] : graph().id(a) < graph().id(b);
}

void Ancestry::sort(std::vector<CommitNumber>& commits) const {
  std::ranges::sort(commits, [&](CommitNumber a, CommitNumber b) { return comes_before(a, b); });
  commits.erase(std::unique(commits.begin(), commits.end()), commits.end());
}

void PathAtlas::add(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!entries_.contains(path))
      entries_.try_emplace(path, ancestry_.graph(), history_.path_record(ancestry_.graph(), path));
  }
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
    const DeltaKey key{parents.empty() ? git::ObjectId() : blob(parents.front(), path), blob(commit, path), path};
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
