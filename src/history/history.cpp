#include "history/history.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/parallel.h"
#include "history/session.h"

namespace tracevic::history {
namespace {

// From this many fixes on, one walk for all paths costs less than a walk for each.
constexpr size_t kFixesWorthOneWalk = 24;
constexpr size_t kDiffsInJob = 256;

constexpr size_t kMostOpenRepositories = 10;

}  // namespace

History::History(const std::filesystem::path& path, SharedHistory& shared) : repository_(path), shared_(shared) {
  if (!shared.cache_dir.empty()) index_path_ = Index::location(shared.cache_dir, repository_);
  std::error_code unreadable;
  index_frozen_ = index_path_.empty() || !std::filesystem::exists(index_path_, unreadable);
  try {
    if (!index_frozen_) index_ = Index::open(index_path_, repository_);
  } catch (const Error&) {
    index_ = nullptr;  // It is rebuilt when first needed.
  }
}

std::shared_ptr<Index> History::update_index() {
  if (index_path_.empty()) throw Error("there is no folder for the index", "set TRACEVIC_CACHE_DIR");
  const std::lock_guard lock(index_mutex_);
  index_tried_ = true;
  index_frozen_ = false;
  return index_ = Index::update(index_path_, repository_, {}, {.progress = shared_.index_progress});
}

void History::refresh_index(const git::ObjectId& also, bool afresh) {
  const CommitNumber before = index_ ? index_->graph().size() : 0;
  try {
    index_ = Index::update(index_path_, repository_, also, {.progress = shared_.index_progress}, afresh);
    shared_.work.count(Counter::kIndexedCommits, index_->graph().size() - std::min(before, index_->graph().size()));
  } catch (const std::exception&) {
    index_frozen_ = true;  // As on a full disk. A fault of the repository shows again when git is asked.
  }
}

std::shared_ptr<Index> History::index_with(const git::ObjectId& commit) {
  const std::lock_guard lock(index_mutex_);
  if (!std::exchange(index_tried_, true) && index_frozen_) {
    shared_.work.count(Counter::kUnindexedRepositories);
    try {
      if (expected_fixes_ >= kFixesWorthOneWalk) index_ = Index::in_memory(repository_, commit);
    } catch (const Error&) {
      index_ = nullptr;  // What is wrong may be on a branch that no fix needs.
    }
  }
  const auto holds_commit = [&] { return index_ && index_->graph().find(commit); };
  if (!holds_commit() && !index_frozen_) refresh_index(commit, false);
  return holds_commit() ? index_ : nullptr;
}

std::shared_ptr<Index> History::current_index() {
  const std::lock_guard lock(index_mutex_);
  return index_;
}

template <class Read>
auto History::read_index(const std::shared_ptr<Index>& index, const Read& read) -> std::optional<decltype(read())> {
  if (!index) return std::nullopt;
  try {
    return read();
  } catch (const Error&) {
    const std::lock_guard lock(index_mutex_);
    if (index_ == index) {
      index_ = nullptr;
      if (!index_frozen_) refresh_index({}, true);
    }
    return std::nullopt;
  }
}

std::shared_ptr<const PathLog> History::path_log(const git::ObjectId& commit, std::string_view path) {
  return logs_.get(hash_mix(commit.hash(), hash_text(path)), [&] {
    const std::shared_ptr<Index> index = index_with(commit);
    auto stored = read_index(index, [&] {
      const PathRecord record = index->path_record(path);
      return PathTimeline(index->graph(), record).log(*index->graph().find(commit));
    });
    shared_.work.count(stored ? Counter::kIndexWalks : Counter::kGitWalks);
    return stored ? std::move(*stored) : path_log_from_git(repository_, commit, path);
  });
}

Cover History::cover(std::span<const git::ObjectId> refs, std::span<const git::ObjectId> also) {
  Cover cover{.tips = {"--branches", "--tags", "--remotes"}};
  for (const git::ObjectId& commit : also) cover.tips.push_back(commit.hex());
  std::vector<git::ObjectId> wanted(also.begin(), also.end());
  wanted.insert(wanted.end(), refs.begin(), refs.end());
  for (const git::ObjectId& commit : wanted) {
    if (cover.index && cover.index->graph().find(commit)) continue;
    if (cover.index = index_with(commit); !cover.index) break;
  }
  if (cover.index) {
    cover.graph = {cover.index, &cover.index->graph()};
  } else {
    auto graph = std::make_shared<CommitGraph>();
    graph->extend(repository_, cover.tips);
    cover.graph = std::move(graph);
  }
  return cover;
}

std::vector<PathRecord> History::path_records(const Cover& cover, std::span<const std::string> paths) {
  auto stored = read_index(cover.index, [&] {
    std::vector<PathRecord> records;
    for (const std::string& path : paths) records.push_back(cover.index->path_record(path));
    return records;
  });
  shared_.work.count(stored ? Counter::kIndexWalks : Counter::kGitWalks);
  return stored ? std::move(*stored) : path_records_from_git(repository_, *cover.graph, cover.tips, paths);
}

ChangesPtr History::changes(const git::Commit& commit, const git::ObjectId& parent) {
  return changes_.get(hash_mix(commit.id.hash(), hash_text(parent.raw())), [&] {
    const std::shared_ptr<Index> index = commit.parents.size() > 1 ? nullptr : index_with(commit.id);
    auto stored = read_index(index, [&] { return index->changes(*index->graph().find(commit.id)); });
    if (stored) return Changes{std::move(*stored)};
    Changes found;
    const git::Comparison comparison{commit.id, parent};
    repository_.read_changes({&comparison, 1},
                             [&](size_t, std::vector<git::Change> files) { found.files = std::move(files); });
    return found;
  });
}

std::vector<DeltaPtr> History::deltas(std::span<const DeltaKey> keys) {
  std::vector<DeltaPtr> found(keys.size());
  std::vector<size_t> places;
  std::vector<DeltaKey> missing;
  const auto list_missing = [&] {
    places.clear();
    missing.clear();
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!found[i]) found[i] = shared_.deltas.find(keys[i].hash());
      if (found[i]) continue;
      places.push_back(i);
      missing.push_back(keys[i]);
    }
    return !missing.empty();
  };
  const auto keep = [&](size_t i, std::string record) {
    const DeltaPtr delta = std::make_shared<const Delta>(std::move(record), *missing[i].language);
    found[places[i]] = delta->readable() ? shared_.deltas.insert(missing[i].hash(), delta) : delta;
  };

  if (!list_missing()) return found;
  const std::shared_ptr<Index> index = current_index();
  if (auto records = read_index(index, [&] { return index->delta_records(missing); })) {
    for (size_t i = 0; i < records->size(); ++i) {
      if ((*records)[i].empty()) continue;
      keep(i, std::move((*records)[i]));
      shared_.work.count(Counter::kStoredDeltas);
    }
    if (!list_missing()) return found;
  }
  shared_.work.count(Counter::kDiffs, missing.size());
  parallel_for((missing.size() + kDiffsInJob - 1) / kDiffsInJob, [&](size_t job) {
    const size_t first = job * kDiffsInJob;
    compute_deltas(repository_, std::span(missing).subspan(first, std::min(kDiffsInJob, missing.size() - first)),
                   [&](size_t i, std::string record) { keep(first + i, std::move(record)); });
  });
  return found;
}

Session::Session(const std::filesystem::path& cache_dir, Progress index_progress) {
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

void Session::close(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  open_.remove_if([&](const auto& entry) { return entry.first == path; });
}

}  // namespace tracevic::history
