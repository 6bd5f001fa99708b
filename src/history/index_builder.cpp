#include <algorithm>
#include <atomic>
#include <limits>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/hash.h"
#include "base/parallel.h"
#include "history/index_file.h"

namespace tracevic::history {
namespace {

using Table = IndexFile::Table;

constexpr CommitNumber kCommitsInJob = 256;
constexpr size_t kEntriesInJob = 512;
// Small enough to unpack for the sake of one item, large enough to compress well.
constexpr size_t kBlockBytes = 8U << 10U;
constexpr size_t kChunkBytes = 48U << 10U;

class Builder {
 public:
  Builder(IndexFile& file, git::Repository& repository, const CommitGraph& graph, CommitNumber first,
          const IndexOptions& options)
      : file_(file), repository_(repository), graph_(graph), first_(first), options_(options) {}

  /// Stores what each new commit changed, and gathers the same facts by path.
  void add_commits() {
    const size_t total = graph_.size() - first_;
    ordered_parallel_for((total + kCommitsInJob - 1) / kCommitsInJob, [&](size_t job) {
      const CommitNumber begin = first_ + job * kCommitsInJob;
      const CommitNumber end = std::min(begin + kCommitsInJob, graph_.size());
      return [this, total, end, read = std::make_shared<const ReadCommits>(read_commits(begin, end))] {
        for (const IndexFile::Packed& block : read->blocks) file_.put(Table::kChanges, block);
        for (const Entry& entry : read->entries) add_entry(entry);
        report("commits", end - first_, total);
      };
    });
    version_numbers_ = {};
  }

  /// Stores the record of each path that changed, and its new deltas.
  void add_paths() {
    std::vector<const Path*> sorted;
    sorted.reserve(paths_.size());
    for (const auto& [key, path] : paths_) sorted.push_back(&path);
    std::ranges::sort(sorted, {}, &Path::name);
    std::vector<size_t> job_starts{0};
    std::vector<size_t> entries_before{0};
    size_t entries = 0;
    for (size_t i = 0; i < sorted.size(); ++i) {
      entries += sorted[i]->record.commits.size();
      if (entries - entries_before.back() < kEntriesInJob && i + 1 < sorted.size()) continue;
      job_starts.push_back(i + 1);
      entries_before.push_back(entries);
    }

    const std::optional<IndexFile::Packed> last =
        file_.get_at_most(Table::kChunks, std::numeric_limits<int64_t>::max());
    next_chunk_ = last ? last->key + 1 : 0;
    std::vector<std::pair<int64_t, int64_t>> places;
    ordered_parallel_for(job_starts.size() - 1, [&](size_t job) {
      const auto paths = std::span(sorted).subspan(job_starts[job], job_starts[job + 1] - job_starts[job]);
      return [&, job, read = std::make_shared<const ReadPaths>(read_paths(paths))] {
        for (const IndexFile::Packed& record : read->records) file_.put(Table::kPaths, record);
        for (const IndexFile::Packed& chunk : read->chunks) file_.put(Table::kChunks, chunk);
        places.insert(places.end(), read->places.begin(), read->places.end());
        report("files", entries_before[job + 1], entries);
      };
    });
    std::ranges::sort(places);
    for (const auto& [delta, chunk] : places) file_.put_place(delta, chunk);
  }

 private:
  struct Path {
    std::string name;
    PathRecord record;
  };
  struct Entry {
    CommitNumber commit;
    std::string path;
    PathRecord::Version version;
  };
  struct ReadCommits {
    std::vector<IndexFile::Packed> blocks;
    std::vector<Entry> entries;
  };
  struct ReadPaths {
    std::vector<IndexFile::Packed> records, chunks;
    std::vector<std::pair<int64_t, int64_t>> places;
  };

  ReadCommits read_commits(CommitNumber begin, CommitNumber end) const {
    std::vector<git::Comparison> comparisons;
    for (CommitNumber commit = begin; commit < end; ++commit)
      comparisons.push_back(graph_.against_first_parent(commit));
    ReadCommits read;
    ByteWriter block;
    CommitNumber block_start = begin;
    repository_.read_changes(comparisons, [&](size_t i, std::vector<git::Change> changes) {
      const CommitNumber commit = begin + i;
      write_changes(block, graph_.parents(commit).size() > 1 ? std::vector<git::Change>() : changes);
      if (block.bytes().size() >= kBlockBytes || commit + 1 == end) {
        read.blocks.push_back(
            IndexFile::pack(std::exchange(block_start, commit + 1), std::exchange(block, {}).bytes()));
      }
      for (git::Change& change : changes) {
        read.entries.push_back({commit, std::move(change.path), {change.after, change.executable}});
      }
    });
    return read;
  }

  void add_entry(const Entry& entry) {
    const int64_t key = path_key(entry.path);
    const auto version_key = [&](const PathRecord::Version& version) {
      return hash_mix(key + version.executable, version.blob.hash());
    };
    const auto [place, is_new] = paths_.try_emplace(key);
    PathRecord& record = place->second.record;
    if (is_new) {
      place->second.name = entry.path;
      if (const auto stored = file_.get(Table::kPaths, key)) record = PathRecord::parse(IndexFile::unpack(*stored));
      for (size_t i = 0; i < record.versions.size(); ++i) version_numbers_.emplace(version_key(record.versions[i]), i);
    }
    int32_t number = PathRecord::kAbsent;
    if (entry.version.blob) {
      number = version_numbers_.try_emplace(version_key(entry.version), record.versions.size()).first->second;
      if (number == record.versions.size()) record.versions.push_back(entry.version);
    }
    record.commits.push_back(entry.commit);
    record.version_after.push_back(number);
  }

  ReadPaths read_paths(std::span<const Path* const> paths) {
    ReadPaths read;
    std::vector<DeltaKey> keys;
    std::unordered_set<uint64_t> seen;
    for (const Path* path : paths) {
      read.records.push_back(IndexFile::pack(path_key(path->name), path->record.record()));
      if (!options_.stores_deltas || !lang::language_for(path->name).is_known() ||
          lang::kind_of(path->name) == lang::FileKind::kGenerated)
        continue;
      for (const DeltaKey& key : PathTimeline(graph_, path->record).delta_keys(path->name, first_)) {
        if (seen.insert(key.hash()).second) keys.push_back(key);
      }
    }
    drop_unfetched(keys);
    ByteWriter chunk;
    int64_t number = 0;
    const auto flush = [&] {
      if (!chunk.bytes().empty()) read.chunks.push_back(IndexFile::pack(number, std::exchange(chunk, {}).bytes()));
    };
    compute_deltas(repository_, keys, [&](size_t i, const std::string& record) {
      if (record.empty()) return;  // The repository may get the missing blob later.
      if (chunk.bytes().size() + record.size() > kChunkBytes) flush();
      if (chunk.bytes().empty()) number = next_chunk_++;
      write_delta(chunk, keys[i].hash(), record);
      read.places.emplace_back(keys[i].hash(), number);
    });
    flush();
    return read;
  }

  /// Indexing a partial clone must not download its whole history.
  void drop_unfetched(std::vector<DeltaKey>& keys) const {
    const std::vector<git::ObjectId> unfetched = repository_.unfetched(blobs_of(keys));
    const auto lacks = [&](const git::ObjectId& id) {
      return std::binary_search(unfetched.begin(), unfetched.end(), id);
    };
    std::erase_if(keys, [&](const DeltaKey& key) { return lacks(key.before) || lacks(key.after); });
  }

  void report(std::string_view stage, size_t done, size_t total) const {
    if (options_.progress) options_.progress(stage, done, total);
  }

  IndexFile& file_;
  git::Repository& repository_;
  const CommitGraph& graph_;
  CommitNumber first_;
  const IndexOptions& options_;
  std::unordered_map<int64_t, Path> paths_;
  std::unordered_map<uint64_t, int32_t> version_numbers_;
  std::atomic<int64_t> next_chunk_ = 0;
};

}  // namespace

CommitGraph add_to_index(IndexFile& file, git::Repository& repository, CommitGraph graph,
                         const std::vector<std::string>& tips, const IndexOptions& options) {
  const CommitNumber first = graph.size();
  graph.extend(repository, tips);
  if (first > 0 && graph.size() == first) return graph;
  IndexFile::Transaction transaction(file);
  Builder builder(file, repository, graph, first, options);
  builder.add_commits();
  builder.add_paths();
  write_graph(file, repository, graph);
  transaction.commit();
  return graph;
}

}  // namespace tracevic::history
