#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "history/delta.h"

namespace tracevic::history {

/// One commit that gave a path new content.
struct PathRevision {
  git::ObjectId commit;
  git::ObjectId blob;
  int64_t time = 0;
  bool is_merge = false;
  std::vector<int> parents;  // The revisions that it was made from; none if the commit created the file.
};

/// The revisions that led to a path's content in one commit, back to the file's creation. As in `git log -- PATH`, a
/// merge that takes the file unchanged from a parent is passed through, along the first such parent.
struct PathLog {
  std::vector<PathRevision> revisions;  // The newest is first. Empty if the commit has no such file.

  size_t bytes() const { return revisions.size() * (sizeof(PathRevision) + 32); }
};

/// Those of `revisions` that `head` leads to, each before its parents, in an order that depends only on the graph.
/// Repeated parents are dropped. `Item` has `parents`, and `target` gives the index that one of them holds.
template <class Item, class Target>
std::vector<Item> in_topological_order(std::vector<Item> revisions, int head, const Target& target) {
  constexpr int kUnseen = -1;
  std::vector<int> finished_at(revisions.size(), kUnseen);
  std::vector<int> order;
  std::vector<std::pair<int, size_t>> stack{{head, 0}};
  while (!stack.empty()) {
    auto& [current, next_parent] = stack.back();
    if (next_parent < revisions[current].parents.size()) {
      const int parent = target(revisions[current].parents[next_parent++]);
      if (finished_at[parent] == kUnseen) stack.emplace_back(parent, 0);
    } else {
      finished_at[current] = static_cast<int>(order.size());
      order.push_back(current);
      stack.pop_back();
    }
  }
  std::vector<Item> sorted;
  sorted.reserve(order.size());
  for (auto place = order.rbegin(); place != order.rend(); ++place) {
    auto& parents = sorted.emplace_back(std::move(revisions[*place])).parents;
    for (auto& parent : parents) target(parent) = static_cast<int>(order.size()) - 1 - finished_at[target(parent)];
    for (size_t i = parents.size(); i-- > 1;) {
      const auto repeats = [&](auto& earlier) { return target(earlier) == target(parents[i]); };
      if (std::any_of(parents.begin(), parents.begin() + i, repeats)) parents.erase(parents.begin() + i);
    }
  }
  return sorted;
}

/// The delta that tracing needs between a revision and one that it was made from.
inline DeltaKey delta_key(const git::ObjectId& before, const git::ObjectId& after, std::string_view path,
                          bool is_merge) {
  return {before, after, path, !is_merge || !before};
}

}  // namespace tracevic::history
