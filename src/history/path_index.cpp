#include "history/path_index.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "git/object_store.h"

namespace tracevic::history {
namespace {

constexpr auto kTable = IndexFile::Table::kPaths;
constexpr int64_t kGraphKey = 0;
constexpr size_t kTreesInJob = 512;

int64_t record_key(std::string_view path) {
  return static_cast<int64_t>(hash_text(path));
}

int64_t listing_key(std::string_view folder) {
  return ~record_key(folder);
}

/// The folder that holds a file or a folder.
std::string_view parent_of(std::string_view path) {
  return path.substr(0, path.substr(0, path.size() - 1).rfind('/') + 1);
}

void append(PathRecord& record, const PathRecord& later) {
  record.commits.insert(record.commits.end(), later.commits.begin(), later.commits.end());
  record.versions.insert(record.versions.end(), later.versions.begin(), later.versions.end());
}

}  // namespace

struct PathIndex::Listing {
  struct Entry {
    int64_t key;    // Of a record's row.
    uint64_t hash;  // Of its bytes.
  };

  static Listing parse(std::string_view row) {
    ByteReader reader(row);
    return {reader.value<uint64_t>(), reader.value<CommitNumber>(), reader.array<Entry>()};
  }
  std::string row() const {
    ByteWriter writer;
    writer.value(stamp);
    writer.value(commits);
    writer.array(entries);
    return writer.bytes();
  }
  /// Null if no commit has the path.
  Entry* find(std::string_view path) {
    const auto found = std::ranges::lower_bound(entries, record_key(path), {}, &Entry::key);
    return found != entries.end() && found->key == record_key(path) ? &*found : nullptr;
  }

  uint64_t stamp = 0;  // Of the graph.
  CommitNumber commits = 0;
  std::vector<Entry> entries;  // By key.
};

GraphPtr PathIndex::current_graph() {
  const std::lock_guard lock(mutex_);
  return graph_;
}

void PathIndex::load_graph() {
  if (const std::lock_guard lock(mutex_); is_graph_unsaved_) return;
  file_.reopen();
  const std::optional<std::string> row = file_.get(kTable, kGraphKey);
  if (!row) return;
  GraphPtr stored = std::make_shared<const CommitGraph>(*row);
  const std::lock_guard lock(mutex_);
  if (!graph_->grew_from(stored->stamp())) graph_ = std::move(stored);
}

GraphPtr PathIndex::graph_with(std::span<const git::ObjectId> commits) {
  GraphPtr graph;
  const auto has_all = [&] {
    graph = current_graph();
    return std::ranges::all_of(commits, [&](const git::ObjectId& commit) { return graph->find(commit).has_value(); });
  };
  if (has_all()) return graph;
  const std::lock_guard growing(growing_);
  if (has_all()) return graph;
  load_graph();
  if (has_all()) return graph;

  auto grown = std::make_shared<CommitGraph>(*graph);
  grown->extend(repository_, commits);
  work_.count(Counter::kIndexedCommits, grown->size() - graph->size());
  const std::lock_guard lock(mutex_);
  is_graph_unsaved_ = true;
  return graph_ = std::move(grown);
}

GraphPtr PathIndex::latest_graph() {
  if (GraphPtr graph = current_graph(); graph->size() > 0) return graph;
  const std::lock_guard growing(growing_);
  if (current_graph()->size() == 0) load_graph();
  return current_graph();
}

void PathIndex::forget_graph() {
  const std::scoped_lock lock(growing_, mutex_);
  graph_ = std::make_shared<const CommitGraph>();
  is_graph_unsaved_ = true;
}

void PathIndex::put_graph() {
  std::unique_lock lock(mutex_);
  const GraphPtr graph = graph_;
  const bool is_new = std::exchange(is_graph_unsaved_, false);
  lock.unlock();
  if (file_.path().empty() || graph->size() == 0) return;
  if (is_new || (file_.has_unsaved_rows() && !file_.contains(kTable, kGraphKey)))
    file_.put(kTable, kGraphKey, graph->record());
}

std::mutex& PathIndex::mutex_of(std::string_view folder) {
  const std::lock_guard lock(mutex_);
  return folder_mutexes_[std::string(folder)];
}

PathRecord PathIndex::record(const CommitGraph& graph, std::string_view path) {
  return std::move(look_up(graph, parent_of(path), path)[std::string(path)]);
}

PathIndex::Records PathIndex::records_in(const CommitGraph& graph, std::string_view folder) {
  return look_up(graph, folder, std::nullopt);
}

PathIndex::Records PathIndex::look_up(const CommitGraph& given, std::string_view folder,
                                      std::optional<std::string_view> only) {
  const std::lock_guard folder_lock(mutex_of(folder));
  const GraphPtr latest = current_graph();
  const CommitGraph& graph = latest->grew_from(given.stamp()) ? *latest : given;
  if (const std::optional<std::string> row = file_.get(kTable, listing_key(folder))) {
    if (Listing listing = Listing::parse(*row); graph.grew_from(listing.stamp)) {
      if (std::optional<Records> records = try_look_up(graph, folder, only, std::move(listing)))
        return std::move(*records);
    }
  }
  return try_look_up(graph, folder, only, {}).value();
}

/// Brings `listing` and its records up to `graph`. Gives nothing if a record that it lists is lost.
std::optional<PathIndex::Records> PathIndex::try_look_up(const CommitGraph& graph, std::string_view folder,
                                                         std::optional<std::string_view> only, Listing listing) {
  Records records;
  const auto load = [&](const Listing::Entry& entry) {
    const std::optional<std::string> row = file_.get(kTable, entry.key);
    if (!row || hash_text(*row) != entry.hash) return false;
    ByteReader reader(*row);
    const std::string path(reader.text());
    records.emplace(path, PathRecord::parse(reader.text()));
    return true;
  };
  Records news = listing.commits < graph.size() ? compare_folder(graph, folder, listing.commits) : Records();

  std::vector<Listing::Entry> needed = only ? std::vector<Listing::Entry>() : listing.entries;
  if (only) {
    if (const Listing::Entry* entry = news.contains(*only) ? nullptr : listing.find(*only)) needed.push_back(*entry);
    for (const auto& [path, added] : news) {
      if (const Listing::Entry* entry = listing.find(path)) needed.push_back(*entry);
    }
  }
  if (!std::ranges::all_of(needed, load)) return std::nullopt;
  if (listing.commits == graph.size()) return records;

  std::vector<Listing::Entry> new_entries;
  for (auto& [path, added] : news) {
    PathRecord& whole = records[path];
    append(whole, std::exchange(added, {}));
    ByteWriter row;
    row.text(path);
    row.text(whole.record());
    file_.put(kTable, record_key(path), row.bytes());
    Listing::Entry* known = listing.find(path);
    (known != nullptr ? *known : new_entries.emplace_back()) = {record_key(path), hash_text(row.bytes())};
  }
  listing.entries.insert(listing.entries.end(), new_entries.begin(), new_entries.end());
  std::ranges::sort(listing.entries, {}, &Listing::Entry::key);
  file_.put(kTable, listing_key(folder), Listing{graph.stamp(), graph.size(), std::move(listing.entries)}.row());
  return records;
}

/// What the commits from `first` on changed in a folder, but not below it.
PathIndex::Records PathIndex::compare_folder(const CommitGraph& graph, std::string_view folder, CommitNumber first) {
  git::ObjectStore& objects = repository_.objects();
  const PathRecord own = folder.empty() ? PathRecord() : record(graph, folder);
  const PathTimeline timeline(graph, own);
  const auto tree_in = [&](CommitNumber commit) {
    if (!folder.empty()) return timeline.blob_in(commit);
    return graph.tree(commit) ? graph.tree(commit) : objects.commit(graph.id(commit)).tree;
  };
  std::vector<CommitNumber> commits = own.commits;
  std::erase_if(commits, [&](CommitNumber commit) { return commit < first || commit >= graph.size(); });
  for (CommitNumber commit = first; folder.empty() && commit < graph.size(); ++commit) commits.push_back(commit);
  work_.count(Counter::kTreeDiffs, commits.size());

  // Newest first, which suits the way that git packs trees.
  std::ranges::reverse(commits);
  std::vector<Records> parts((commits.size() + kTreesInJob - 1) / kTreesInJob);
  parallel_for(parts.size(), [&](size_t job) {
    git::TreeComparer trees(objects);
    for (size_t i = job * kTreesInJob; i < std::min(commits.size(), (job + 1) * kTreesInJob); ++i) {
      const std::span<const CommitNumber> parents = graph.parents(commits[i]);
      trees.compare(parents.empty() ? git::ObjectId() : tree_in(parents.front()), tree_in(commits[i]),
                    [&](git::Change change) {
                      PathRecord& part = parts[job][std::move(change.path)];
                      // A faulty tree can have one name twice.
                      if (!part.commits.empty() && part.commits.back() == commits[i]) return;
                      part.commits.push_back(commits[i]);
                      part.versions.push_back({change.after, change.executable});
                    });
    }
  });
  Records records;
  for (; !parts.empty(); parts.pop_back()) {
    for (auto& [name, part] : parts.back()) {
      std::ranges::reverse(part.commits);
      std::ranges::reverse(part.versions);
      append(records[std::string(folder) + name], part);
    }
  }
  return records;
}

}  // namespace tracevic::history
