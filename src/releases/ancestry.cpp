#include "releases/ancestry.h"

#include <algorithm>

namespace tracevic {
namespace {

std::shared_ptr<const CommitGraph> load_graph(History& history, const std::vector<Ref>& refs,
                                              std::span<const ObjectId> also) {
  std::vector<ObjectId> wanted(also.begin(), also.end());
  for (const Ref& ref : refs) wanted.push_back(ref.commit);
  std::shared_ptr<Index> index;
  for (const ObjectId& commit : wanted) {
    if (index && index->graph().find(commit)) continue;
    if (index = history.index_with(commit); !index) break;
  }
  if (index) return {index, &index->graph()};

  std::vector<std::string> tips{"--branches", "--tags", "--remotes"};
  for (const ObjectId& commit : also) tips.push_back(commit.hex());
  auto graph = std::make_shared<CommitGraph>();
  graph->extend(history.repository(), tips);
  return graph;
}

CommitNumber number_in(const CommitGraph& graph, const ObjectId& commit) {
  if (const std::optional<CommitNumber> number = graph.find(commit)) return *number;
  throw Error("the repository changed while it was being read", "run the command again");
}

}  // namespace

Ancestry::Ancestry(History& history, std::span<const ObjectId> also)
    : refs_(list_refs(history.repository())), graph_(load_graph(history, refs_, also)), depths_(graph_->size()) {
  for (const Ref& ref : refs_) tips_.push_back(number_in(*graph_, ref.commit));
  for (CommitNumber commit = 0; commit < graph_->size(); ++commit) {
    for (const CommitNumber parent : graph_->parents(commit))
      depths_[commit] = std::max(depths_[commit], depths_[parent] + 1);
  }
  find_holders(also);
}

void Ancestry::find_holders(std::span<const ObjectId> also) {
  holders_.assign(2, BitSet(refs_.size()));
  holders_of_.assign(graph_->size(), kUncovered);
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
  for (const ObjectId& commit : also) join(number_in(*graph_, commit), kUncovered + 1);
  for (size_t ref = 0; ref < refs_.size(); ++ref) {
    holders_.emplace_back(refs_.size()).add(ref);
    join(tips_[ref], holders_.size() - 1);
  }
  for (CommitNumber commit = graph_->size(); commit-- > 0;) {
    if (!is_covered(commit)) continue;
    for (const CommitNumber parent : graph_->parents(commit)) join(parent, holders_of_[commit]);
  }
}

std::optional<CommitNumber> Ancestry::find(const ObjectId& id) const {
  const std::optional<CommitNumber> commit = graph_->find(id);
  return commit && is_covered(*commit) ? commit : std::nullopt;
}

BitSet Ancestry::ancestors(CommitNumber commit) const {
  BitSet found(graph_->size());
  found.add(commit);
  return ancestors(std::move(found));
}

BitSet Ancestry::ancestors(BitSet commits) const {
  for (CommitNumber next = graph_->size(); next-- > 0;) {
    if (!commits[next]) continue;
    for (const CommitNumber parent : graph_->parents(next)) commits.add(parent);
  }
  return commits;
}

BitSet Ancestry::descendants(CommitNumber commit) const {
  BitSet found(graph_->size());
  found.add(commit);
  for (CommitNumber next = commit + 1; next < graph_->size(); ++next) {
    for (const CommitNumber parent : graph_->parents(next)) {
      if (found[parent]) found.add(next);
    }
  }
  return found;
}

bool Ancestry::comes_before(CommitNumber a, CommitNumber b) const {
  return depths_[a] != depths_[b] ? depths_[a] < depths_[b] : graph_->id(a) < graph_->id(b);
}

void Ancestry::sort(std::vector<CommitNumber>& commits) const {
  std::ranges::sort(commits, [&](CommitNumber a, CommitNumber b) { return comes_before(a, b); });
  commits.erase(std::unique(commits.begin(), commits.end()), commits.end());
}

}  // namespace tracevic
