#include "dataset/mine.h"

#include <algorithm>
#include <queue>

#include "base/text.h"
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

/// Whether a trailer starts with what looks like a commit id. One that names an issue or a link does not.
bool names_commit(std::string_view lower_line) {
  constexpr size_t kShortestId = 7;
  if (trim(take_until(lower_line, ':')) != "fixes") return false;
  const std::string_view value = trim(lower_line);
  return std::min(value.find_first_not_of("0123456789abcdef"), value.size()) >= kShortestId;
}

/// What the commit's trailers name; nothing unless each one names an ancestor.
std::vector<git::ObjectId> blamed_ancestors(git::Repository& repository, const history::CommitGraph& graph,
                                            const git::Commit& commit) {
  const std::string message = to_lower(commit.message);
  std::vector<git::ObjectId> blamed;
  for (const std::string_view line : split(message, '\n')) {
    if (!trim(line).starts_with("fixes")) continue;
    const std::vector<git::ObjectId> named =
        change::declared_commits(repository, line, change::Declarations::kTrailers);
    if (named.empty() && names_commit(line)) return {};
    for (const git::ObjectId& id : named) {
      const std::optional<history::CommitNumber> number = graph.find(id);
      if (!number || !is_ancestor(graph, *number, *graph.find(commit.id))) return {};
      if (std::ranges::count(blamed, id) == 0) blamed.push_back(id);
    }
  }
  return blamed;
}

}  // namespace

std::vector<MinedFix> mine_fixes(history::History& history, const MineOptions& options) {
  git::Repository& repository = history.repository();
  history::CommitGraph graph;
  std::vector<std::string> tips(options.tips.size());
  std::ranges::transform(options.tips, tips.begin(), &git::ObjectId::hex);
  graph.extend(repository, tips);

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
  std::vector<MinedFix> fixes;
  for (size_t first = 0; first < order.size(); first += kCommitsAtOnce) {
    std::vector<git::ObjectId> ids;
    for (size_t i = first; i < std::min(order.size(), first + kCommitsAtOnce); ++i)
      ids.push_back(graph.id(order[i].second));
    for (const git::CommitPtr& commit : repository.commits(ids)) {
      std::vector<git::ObjectId> inducing = blamed_ancestors(repository, graph, *commit);
      if (!inducing.empty() && std::ranges::any_of(history.changes(*commit)->files, edits_source))
        fixes.push_back({commit->id, std::move(inducing)});
    }
  }
  return fixes;
}

}  // namespace tracevic::dataset
