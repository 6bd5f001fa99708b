#include "dataset/mine.h"

#include <algorithm>
#include <queue>
#include <set>
#include <utility>

#include "base/text.h"
#include "change/causes.h"
#include "change/message.h"
#include "history/commit_graph.h"
#include "lang/language.h"

namespace tracevic::dataset {
namespace {

constexpr size_t kCommitsAtOnce = 1024;

bool is_ancestor(const history::CommitGraph& graph, history::CommitNumber ancestor, history::CommitNumber commit) {
  const history::CommitGraph::Interval descendants = graph.interval(ancestor);
  std::priority_queue<history::CommitNumber> waiting;
  for (const history::CommitNumber parent : graph.parents(commit)) waiting.push(parent);
  // Parents have lower numbers, so nothing below the ancestor's can lead to it.
  while (!waiting.empty() && waiting.top() >= ancestor) {
    const history::CommitNumber next = waiting.top();
    while (!waiting.empty() && waiting.top() == next) waiting.pop();
    const uint32_t place = graph.interval(next).begin;
    if (place >= descendants.begin && place < descendants.end) return true;
    for (const history::CommitNumber parent : graph.parents(next)) waiting.push(parent);
  }
  return false;
}

/// Finds the ancestors that a fix's message blames.
class Labeller {
 public:
  Labeller(git::Repository& repository, const history::CommitGraph& graph) : repository_(repository), graph_(graph) {}

  /// What the commit's trailers name, or if it has none, its sentences; nothing unless each names one ancestor.
  std::vector<git::ObjectId> blamed_by(const git::Commit& commit) {
    std::vector<change::Cause> causes;
    for (const change::Trailer& trailer : change::trailers_in(commit.message))
      causes.push_back({change::Cause::Kind::kCommit, to_lower(trailer.id)});
    if (causes.empty()) causes = change::causes_in(commit.message);
    std::vector<git::ObjectId> blamed;
    for (const change::Cause& cause : causes) {
      std::vector<history::CommitNumber> named = commits_named(cause);
      std::erase_if(
          named, [&](history::CommitNumber number) { return !is_ancestor(graph_, number, *graph_.find(commit.id)); });
      if (named.size() != 1) return {};
      if (std::ranges::count(blamed, graph_.id(named.front())) == 0) blamed.push_back(graph_.id(named.front()));
    }
    return blamed;
  }

 private:
  std::vector<history::CommitNumber> commits_named(const change::Cause& cause) {
    std::vector<history::CommitNumber> named;
    if (cause.kind == change::Cause::Kind::kCommit) {
      const std::optional<git::ObjectId> id = repository_.try_resolve(cause.name);
      if (id && id->hex().starts_with(cause.name) && graph_.find(*id)) named.push_back(*graph_.find(*id));
      return named;
    }
    if (!std::exchange(has_read_names_, true)) read_names();
    for (auto each = names_.lower_bound({cause, 0}); each != names_.end() && each->first.kind == cause.kind; ++each) {
      const bool may_be_short = cause.kind == change::Cause::Kind::kChangeId;
      if (may_be_short ? !each->first.name.starts_with(cause.name) : each->first.name != cause.name) break;
      named.push_back(each->second);
    }
    return named;
  }

  void read_names() {
    for (history::CommitNumber first = 0; first < graph_.size(); first += kCommitsAtOnce) {
      std::vector<git::ObjectId> ids(std::min<size_t>(kCommitsAtOnce, graph_.size() - first));
      for (size_t i = 0; i < ids.size(); ++i) ids[i] = graph_.id(first + i);
      for (const git::CommitPtr& commit : repository_.commits(ids)) {
        for (change::Cause& name : change::names_of_commit(commit->message)) {
          if (const auto landed = single_commit_of(*graph_.find(commit->id))) names_.emplace(std::move(name), *landed);
        }
      }
    }
  }

  /// The commit itself, or for a merge the commit that it brings, if that is only one.
  std::optional<history::CommitNumber> single_commit_of(history::CommitNumber commit) const {
    const std::span<const history::CommitNumber> parents = graph_.parents(commit);
    if (parents.size() < 2) return commit;
    const std::span<const history::CommitNumber> bases = graph_.parents(parents[1]);
    const bool is_single = bases.size() == 1 && (bases[0] == parents[0] || is_ancestor(graph_, bases[0], parents[0]));
    return is_single ? std::optional(parents[1]) : std::nullopt;
  }

  git::Repository& repository_;
  const history::CommitGraph& graph_;
  bool has_read_names_ = false;
  std::set<std::pair<change::Cause, history::CommitNumber>> names_;
};

}  // namespace

std::vector<MinedFix> mine_fixes(history::History& history, const MineOptions& options) {
  git::Repository& repository = history.repository();
  history::CommitGraph graph;
  graph.extend(repository, options.tips);

  std::vector<std::pair<int64_t, history::CommitNumber>> order;
  for (history::CommitNumber commit = 0; commit < graph.size(); ++commit) {
    const int64_t time = graph.time(commit);
    if (graph.parents(commit).size() == 1 && time >= options.since && time < options.until)
      order.emplace_back(time, commit);
  }
  std::ranges::sort(order);

  const auto edits_source = [&](const git::Change& change) {
    return change.before && (options.any_language || lang::language_for(change.path).is_known());
  };
  Labeller labeller(repository, graph);
  std::vector<MinedFix> fixes;
  for (size_t first = 0; first < order.size(); first += kCommitsAtOnce) {
    std::vector<git::ObjectId> ids;
    for (size_t i = first; i < std::min(order.size(), first + kCommitsAtOnce); ++i)
      ids.push_back(graph.id(order[i].second));
    for (const git::CommitPtr& commit : repository.commits(ids)) {
      std::vector<git::ObjectId> inducing = labeller.blamed_by(*commit);
      if (!inducing.empty() && std::ranges::any_of(history.changes(*commit)->files, edits_source))
        fixes.push_back({commit->id, std::move(inducing)});
    }
  }
  return fixes;
}

}  // namespace tracevic::dataset
