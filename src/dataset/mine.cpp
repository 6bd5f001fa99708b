#include "dataset/mine.h"

#include <algorithm>
#include <queue>

#include "base/text.h"
#include "code/language.h"
#include "graph/message.h"
#include "history/commit_graph.h"

namespace tracevic {
namespace {

constexpr size_t kCommitsAtOnce = 1024;

bool is_ancestor(const CommitGraph& graph, CommitNumber ancestor, CommitNumber commit) {
  const CommitGraph::Interval descendants = graph.interval(ancestor);
  std::priority_queue<CommitNumber> waiting;
  for (const CommitNumber parent : graph.parents(commit)) waiting.push(parent);
  // Parents have lower numbers, so nothing below the ancestor's can lead to it.
  while (!waiting.empty() && waiting.top() >= ancestor) {
    const CommitNumber next = waiting.top();
    while (!waiting.empty() && waiting.top() == next) waiting.pop();
    const uint32_t place = graph.interval(next).begin;
    if (place >= descendants.begin && place < descendants.end) return true;
    for (const CommitNumber parent : graph.parents(next)) waiting.push(parent);
  }
  return false;
}

/// Whether a trailer starts with what looks like a commit id. One that names an issue or a link does not.
bool names_commit(std::string_view lower_line) {
  constexpr size_t kShortestId = 7;
  if (trim(take_until(lower_line, ':')) != "fixes") return false;
  const std::string_view value = trim(lower_line);
  return std::min(value.find_first_not_of("0123456789abcdef"), value.size()) >= kShortestId;
}

/// What the commit's trailers name; nothing unless each one names an ancestor.
std::vector<ObjectId> blamed_ancestors(Repository& repository, const CommitGraph& graph, const Commit& commit) {
  const std::string message = to_lower(commit.message);
  std::vector<ObjectId> blamed;
  for (const std::string_view line : split(message, '\n')) {
    if (!trim(line).starts_with("fixes")) continue;
    const std::vector<ObjectId> named = declared_commits(repository, line, Declarations::kTrailers);
    if (named.empty() && names_commit(line)) return {};
    for (const ObjectId& id : named) {
      const std::optional<CommitNumber> number = graph.find(id);
      if (!number || !is_ancestor(graph, *number, *graph.find(commit.id))) return {};
      if (std::ranges::count(blamed, id) == 0) blamed.push_back(id);
    }
  }
  return blamed;
}

}  // namespace

std::vector<MinedFix> mine_fixes(History& history, const MineOptions& options) {
  Repository& repository = history.repository();
  CommitGraph graph;
  std::vector<std::string> tips(options.tips.size());
  std::ranges::transform(options.tips, tips.begin(), &ObjectId::hex);
  graph.extend(repository, tips);

  std::vector<std::pair<int64_t, CommitNumber>> order;
  for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
    const int64_t time = graph.time(commit);
    if (graph.parents(commit).size() == 1 && time >= options.since && time < options.until)
      order.emplace_back(time, commit);
  }
  std::ranges::sort(order);

  const auto edits_source = [&](const Change& change) {
    return change.before && (options.any_language || language_of(change.path) != nullptr);
  };
  std::vector<MinedFix> fixes;
  for (size_t first = 0; first < order.size(); first += kCommitsAtOnce) {
    std::vector<ObjectId> ids;
    for (size_t i = first; i < std::min(order.size(), first + kCommitsAtOnce); ++i)
      ids.push_back(graph.id(order[i].second));
    for (const CommitPtr& commit : repository.commits(ids)) {
      std::vector<ObjectId> inducing = blamed_ancestors(repository, graph, *commit);
      if (!inducing.empty() && std::ranges::any_of(history.changes(*commit)->files, edits_source))
        fixes.push_back({commit->id, std::move(inducing)});
    }
  }
  return fixes;
}

}  // namespace tracevic
