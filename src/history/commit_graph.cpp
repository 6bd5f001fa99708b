#include "history/commit_graph.h"

#include <endian.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <memory_resource>
#include <mutex>
#include <utility>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "git/object_store.h"

namespace tracevic::history {
namespace {

/// Reads the commits that some tips lead to and a graph lacks. A line of first parents can only be read one commit
/// after another, so the threads each take a line, and the other parents that they meet start the lines of the next
/// round. A history without merges is one line. So a first walk also starts from some older commits, which are likely
/// ancestors, and leaves out those that turn out not to be.
class Walk {
 public:
  static constexpr CommitNumber kUnnumbered = UINT32_MAX;
  struct Node {
    git::ObjectId id, tree;
    bool is_taken = false;  // By a thread, or by the graph.
    CommitNumber number = kUnnumbered;
    int64_t time = 0;
    std::span<Node*> parents;
    std::exception_ptr failure;  // Why it could not be read.
  };

  Walk(const CommitGraph& graph, git::ObjectStore& objects, std::span<const git::ObjectId> tips)
      : graph_(graph), objects_(objects) {
    for (const git::ObjectId& tip : tips) tips_.push_back(node_of(tip));
    std::vector<Node*> starts = tips_;
    if (graph.size() == 0 && tips.size() == 1) {
      for (const git::ObjectId& guess : objects.commits_before(tips.front())) starts.push_back(node_of(guess));
    }
    for (; !starts.empty(); starts = std::exchange(next_starts_, {}))
      parallel_for(starts.size(), [&](size_t i) { read_line(starts[i]); });
  }

  /// Numbers the new commits and returns them in that order. Parents come first, and a merged branch comes just before
  /// its merge, so commits with near numbers have like trees.
  std::vector<const Node*> number_commits() {
    std::vector<const Node*> order;
    for (Node* tip : tips_) {
      for (std::vector<std::pair<Node*, size_t>> stack{{tip, 0}}; !stack.empty();) {
        if (stack.size() > nodes_.size())
          throw Error("a commit is its own ancestor", "see the grafts and replace refs");
        auto& [node, next_parent] = stack.back();
        if (node->failure) std::rethrow_exception(node->failure);
        if (node->number != kUnnumbered) {
          stack.pop_back();
        } else if (next_parent < node->parents.size()) {
          Node* parent = node->parents[next_parent++];
          stack.emplace_back(parent, 0);
        } else {
          node->number = graph_.size() + order.size();
          order.push_back(node);
        }
      }
    }
    return order;
  }

 private:
  Node*& slot_of(const git::ObjectId& id) {
    size_t place = id.hash() & (slots_.size() - 1);
    while (slots_[place] != nullptr && slots_[place]->id != id) place = (place + 1) & (slots_.size() - 1);
    return slots_[place];
  }

  Node* node_of(const git::ObjectId& id) {
    if (4 * nodes_.size() >= slots_.size()) {
      slots_.assign(std::max<size_t>(64, 4 * slots_.size()), nullptr);
      for (Node& node : nodes_) slot_of(node.id) = &node;
    }
    Node*& slot = slot_of(id);
    if (slot == nullptr) {
      const CommitNumber number = graph_.find(id).value_or(kUnnumbered);
      slot = &nodes_.emplace_back(Node{.id = id, .is_taken = number != kUnnumbered, .number = number});
    }
    return slot;
  }

  void read_line(Node* node) {
    std::unique_lock lock(mutex_);
    while (!std::exchange(node->is_taken, true)) {
      lock.unlock();
      git::CommitLinks links;
      try {
        links = objects_.links(node->id);
      } catch (const Error&) {
        node->failure = std::current_exception();
      }
      node->tree = links.tree;
      node->time = links.time;
      lock.lock();
      node->parents = {std::pmr::polymorphic_allocator<Node*>(&memory_).allocate(links.parents.size()),
                       links.parents.size()};
      std::ranges::transform(links.parents, node->parents.begin(),
                             [&](const git::ObjectId& id) { return node_of(id); });
      if (node->parents.empty()) return;
      next_starts_.insert(next_starts_.end(), node->parents.begin() + 1, node->parents.end());
      node = node->parents.front();
    }
  }

  const CommitGraph& graph_;
  git::ObjectStore& objects_;
  std::vector<Node*> tips_;
  std::mutex mutex_;  // Guards all below, and each node's `is_taken`.
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::deque<Node> nodes_{&memory_};
  std::vector<Node*> slots_;  // A hash table of those, by id. Its size is a power of two.
  std::vector<Node*> next_starts_;
};

}  // namespace

CommitGraph::CommitGraph(std::string_view record) {
  ByteReader reader(record);
  ids_ = reader.text();
  parent_starts_ = reader.array<uint32_t>();
  parents_ = reader.array<CommitNumber>();
  times_ = reader.array<int64_t>();
  by_id_ = reader.array<CommitNumber>();
  stamps_ = reader.array<uint64_t>();
  id_size_ = size() == 0 ? 0 : ids_.size() / size();
  bool sound = parent_starts_.size() == size() + 1 && std::ranges::is_sorted(parent_starts_) &&
               parent_starts_.back() == parents_.size() && by_id_.size() == size() && !stamps_.empty();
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
  writer.array(stamps_);
  return writer.bytes();
}

std::optional<CommitNumber> CommitGraph::find(const git::ObjectId& id) const {
  const auto found =
      std::ranges::lower_bound(by_id_, id.raw(), {}, [&](CommitNumber commit) { return raw_id(commit); });
  return found != by_id_.end() && raw_id(*found) == id.raw() ? std::optional(*found) : std::nullopt;
}

bool CommitGraph::grew_from(uint64_t stamp) const {
  return std::find(stamps_.rbegin(), stamps_.rend(), stamp) != stamps_.rend();
}

std::vector<git::ObjectId> CommitGraph::tips() const {
  std::vector<bool> has_child(size());
  for (const CommitNumber parent : parents_) has_child[parent] = true;
  std::vector<git::ObjectId> childless;
  for (CommitNumber commit = 0; commit < size(); ++commit) {
    if (!has_child[commit]) childless.push_back(id(commit));
  }
  return childless;
}

void CommitGraph::extend(git::Repository& repository, std::span<const git::ObjectId> tips) {
  const CommitNumber known = size();
  Walk walk(*this, repository.objects(), tips);
  const std::vector<const Walk::Node*> added = walk.number_commits();
  new_trees_.clear();
  new_trees_.reserve(added.size());
  for (const Walk::Node* node : added) {
    if (size() > 0 && node->id.raw().size() != id_size_) throw DamagedData("the repository's kind of hash has changed");
    id_size_ = node->id.raw().size();
    ids_ += node->id.raw();
    for (const Walk::Node* parent : node->parents) parents_.push_back(parent->number);
    parent_starts_.push_back(parents_.size());
    times_.push_back(node->time);
    new_trees_.push_back(node->tree);
  }
  stamps_.push_back(hash_mix(stamp(), hash_text(std::string_view(ids_).substr(known * id_size_))));
  sort_ids(known);
  number_intervals();
}

void CommitGraph::sort_ids(CommitNumber first_new) {
  // The first bytes nearly always decide, and sort much faster as a number.
  std::vector<std::pair<uint64_t, CommitNumber>> added;
  added.reserve(size() - first_new);
  for (CommitNumber commit = first_new; commit < size(); ++commit)
    added.emplace_back(be64toh(ByteReader(raw_id(commit)).value<uint64_t>()), commit);
  std::ranges::sort(added, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : raw_id(a.second) < raw_id(b.second);
  });
  for (const auto& [start, commit] : added) by_id_.push_back(commit);
  std::ranges::inplace_merge(by_id_, by_id_.begin() + first_new, {},
                             [&](CommitNumber commit) { return raw_id(commit); });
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
