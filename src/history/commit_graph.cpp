#include "history/commit_graph.h"

#include <algorithm>
#include <unordered_map>

#include "base/bytes.h"
#include "base/text.h"

namespace tracevic::history {

CommitGraph::CommitGraph(std::string_view record) {
  ByteReader reader(record);
  ids_ = reader.text();
  parent_starts_ = reader.array<uint32_t>();
  parents_ = reader.array<CommitNumber>();
  times_ = reader.array<int64_t>();
  by_id_ = reader.array<CommitNumber>();
  id_size_ = size() == 0 ? 0 : ids_.size() / size();
  bool sound = parent_starts_.size() == size() + 1 && std::ranges::is_sorted(parent_starts_) &&
               parent_starts_.back() == parents_.size() && by_id_.size() == size();
  for (CommitNumber commit = 0; sound && commit < size(); ++commit) {
    sound =
        by_id_[commit] < size() && std::ranges::all_of(parents(commit), [&](auto parent) { return parent < commit; });
  }
  if (!sound) throw DamagedData("the stored commit graph contradicts itself");
  number_intervals();
}

std::string CommitGraph::record() const {
  ByteWriter writer;
  writer.text(ids_);
  writer.array(parent_starts_);
  writer.array(parents_);
  writer.array(times_);
  writer.array(by_id_);
  return writer.bytes();
}

std::optional<CommitNumber> CommitGraph::find(const git::ObjectId& id) const {
  const auto found =
      std::ranges::lower_bound(by_id_, id.raw(), {}, [&](CommitNumber commit) { return raw_id(commit); });
  return found != by_id_.end() && raw_id(*found) == id.raw() ? std::optional(*found) : std::nullopt;
}

/// Lines for `rev-list --stdin` that exclude the commits with no known child, and so all that is known.
std::string CommitGraph::exclude_known() const {
  std::vector<bool> has_child(size());
  for (const CommitNumber parent : parents_) has_child[parent] = true;
  std::string lines;
  for (CommitNumber commit = 0; commit < size(); ++commit) {
    if (!has_child[commit]) lines += '^' + id(commit).hex() + '\n';
  }
  return lines;
}

void CommitGraph::extend(const git::Repository& repository, const std::vector<std::string>& tips) {
  // After a rewrite, git may have pruned a known commit; --ignore-missing then lists some known ones again.
  std::vector<std::string> arguments{"rev-list",  "--topo-order", "--reverse",
                                     "--parents", "--timestamp",  "--ignore-missing"};
  arguments.insert(arguments.end(), tips.begin(), tips.end());
  arguments.insert(arguments.end(), {"--stdin", "--"});
  git::GitProcess rev_list(repository.command(arguments), exclude_known());

  const CommitNumber known = size();
  std::unordered_map<git::ObjectId, CommitNumber> added;
  while (!rev_list.finished()) {
    std::string_view line = rev_list.read_until('\n');
    const int64_t time = git::commit_time_in(take_until(line, ' '));
    const git::ObjectId commit = git::ObjectId::from_git(take_until(line, ' '));
    if (find(commit)) continue;
    if (size() > 0 && commit.raw().size() != id_size_) throw DamagedData("the repository's kind of hash has changed");
    while (!line.empty()) {
      const git::ObjectId parent = git::ObjectId::from_git(take_until(line, ' '));
      const auto recent = added.find(parent);
      const std::optional<CommitNumber> number = recent != added.end() ? recent->second : find(parent);
      if (!number) throw Error("git listed a commit before its parent " + parent.hex());
      parents_.push_back(*number);
    }
    added.emplace(commit, size());
    id_size_ = commit.raw().size();
    ids_ += commit.raw();
    parent_starts_.push_back(parents_.size());
    times_.push_back(time);
  }

  for (CommitNumber commit = known; commit < size(); ++commit) by_id_.push_back(commit);
  const auto by_raw_id = [&](CommitNumber a, CommitNumber b) { return raw_id(a) < raw_id(b); };
  std::sort(by_id_.begin() + known, by_id_.end(), by_raw_id);
  std::inplace_merge(by_id_.begin(), by_id_.begin() + known, by_id_.end(), by_raw_id);
  number_intervals();
}

void CommitGraph::number_intervals() {
  // First `end` holds the size of each subtree; then, on the way down, the next free place inside it.
  intervals_.assign(size(), {0, 1});
  for (CommitNumber commit = size(); commit-- > 0;) {
    if (!parents(commit).empty()) intervals_[parents(commit).front()].end += intervals_[commit].end;
  }
  uint32_t next_root = 0;
  for (CommitNumber commit = 0; commit < size(); ++commit) {
    uint32_t& next = parents(commit).empty() ? next_root : intervals_[parents(commit).front()].end;
    const uint32_t subtree = intervals_[commit].end;
    intervals_[commit] = {next, next + 1};
    next += subtree;
  }
}

}  // namespace tracevic::history
