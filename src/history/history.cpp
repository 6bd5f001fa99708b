#include "history/history.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "history/index.h"
#include "history/session.h"

namespace tracevic::history {
namespace {

// From this many fixes on, one walk of all branches and tags costs less than adding each fix's commits in turn.
constexpr size_t kFixesWorthOneWalk = 8;

constexpr size_t kMostOpenRepositories = 10;

}  // namespace

History::History(const std::filesystem::path& path, SharedHistory& shared)
    : repository_(path), shared_(shared), index_(std::make_unique<Index>(repository_, shared)) {}

History::~History() {
  try {
    save();
  } catch (const std::exception&) {
    return;  // As for want of memory. Nothing depends on the index.
  }
}

void History::save() {
  index_->save();
}

std::pair<std::filesystem::path, size_t> History::update_index() {
  return {index_->path(), index_->fill()};
}

template <class Use>
auto History::with_graph(std::span<const git::ObjectId> commits, const Use& use) {
  PathIndex& paths = index_->paths();
  try {
    if (expected_fixes_ >= kFixesWorthOneWalk && paths.latest_graph()->size() == 0)
      paths.graph_with(index_->all_tips());
    return use(paths.graph_with(commits));
  } catch (const Error&) {
    // What cannot be read may belong to another commit of the graph, such as one that git has since pruned.
    expected_fixes_ = 1;
    paths.forget_graph();
    return use(paths.graph_with(commits));
  }
}

void History::expect_logs(std::span<const std::pair<git::ObjectId, std::string>> files) {
  for (const auto& file : files) path_log(file.first, file.second);
}

std::shared_ptr<const PathLog> History::path_log(const git::ObjectId& commit, std::string_view path) {
  return logs_.get(hash_mix(commit.hash(), hash_text(path)), [&] {
    return with_graph({&commit, 1}, [&](const GraphPtr& graph) {
      const PathRecord record = index_->paths().record(*graph, path);
      return PathTimeline(*graph, record).log(graph->find(commit).value());
    });
  });
}

git::ObjectId History::last_holder(const git::ObjectId& commit, std::string_view path) {
  return with_graph({&commit, 1}, [&](const GraphPtr& graph) {
    const PathRecord record = index_->paths().record(*graph, path);
    return PathTimeline(*graph, record).last_holder(graph->find(commit).value());
  });
}

GraphPtr History::graph_with(std::span<const git::ObjectId> commits) {
  // The caller keeps this graph, so it cannot be started again when a record is asked for.
  index_->forget_pruned_commits();
  return with_graph(commits, [](const GraphPtr& graph) { return graph; });
}

PathRecord History::path_record(const CommitGraph& graph, std::string_view path) {
  return index_->paths().record(graph, path);
}

ChangesPtr History::changes(const git::Commit& commit, const git::ObjectId& parent) {
  return changes_.get(hash_mix(commit.id.hash(), hash_text(parent.raw())),
                      [&] { return Changes{index_->changes(commit, parent)}; });
}

std::vector<DeltaPtr> History::deltas(std::span<const DeltaKey> keys) {
  std::vector<DeltaPtr> found(keys.size());
  std::vector<size_t> places;
  std::vector<DeltaKey> missing;
  for (size_t i = 0; i < keys.size(); ++i) {
    found[i] = shared_.deltas.find(keys[i].hash());
    if (found[i]) continue;
    places.push_back(i);
    missing.push_back(keys[i]);
  }
  if (missing.empty()) return found;
  index_->read_deltas(missing, [&](size_t i, std::string record) {
    const DeltaPtr delta = std::make_shared<const Delta>(std::move(record), *missing[i].language);
    found[places[i]] = delta->readable() ? shared_.deltas.insert(missing[i].hash(), delta) : delta;
  });
  return found;
}

Session::Session(const std::filesystem::path& cache_dir, uint64_t cache_limit, Progress index_progress) {
  shared_.cache_limit = cache_limit;
  shared_.cache_dir = cache_dir;
  shared_.index_progress = std::move(index_progress);
}

std::shared_ptr<History> Session::open(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(open_, [&](const auto& entry) { return entry.first == path; });
  if (found != open_.end()) {
    open_.splice(open_.begin(), open_, found);
  } else {
    open_.emplace_front(path, std::make_shared<History>(path, shared_));
    if (open_.size() > kMostOpenRepositories) open_.pop_back();
  }
  return open_.front().second;
}

void Session::save() const {
  std::unique_lock lock(mutex_);
  const auto all = open_;
  lock.unlock();
  for (const auto& [path, history] : all) history->save();
}

void Session::close(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  open_.remove_if([&](const auto& entry) { return entry.first == path; });
}

}  // namespace tracevic::history
