// Fills an index at once, by the same steps that queries take one at a time.

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_set>

#include "base/parallel.h"
#include "history/index.h"

namespace tracevic::history {
namespace {

constexpr size_t kCommitsInJob = 512;
// The row that holds the stamp and the size of the graph that the index was last filled for.
constexpr int64_t kFilledKey = 1;

}  // namespace

class Index::Filler {
 public:
  Filler(Index& index, GraphPtr graph) : index_(index), graph_(std::move(graph)) {}

  void run() {
    if (const std::optional<std::string> row = index_.file_.get(IndexFile::Table::kPaths, kFilledKey)) {
      ByteReader reader(*row);
      if (graph_->grew_from(reader.value<uint64_t>())) first_ = reader.value<CommitNumber>();
    }
    if (first_ > 0 && first_ == graph_->size()) return;
    add_commits();
    add_files();
    ByteWriter row;
    row.value(graph_->stamp());
    row.value(graph_->size());
    index_.file_.put(IndexFile::Table::kPaths, kFilledKey, row.bytes());
  }

 private:
  /// Stores what each new commit that is no merge changed.
  void add_commits() {
    std::vector<CommitNumber> commits;
    for (CommitNumber commit = graph_->size(); commit-- > first_;) {
      if (graph_->parents(commit).size() < 2) commits.push_back(commit);
    }
    std::ranges::stable_sort(commits, std::greater(), [&](CommitNumber commit) { return graph_->time(commit); });
    start("commits", commits.size());
    parallel_for((commits.size() + kCommitsInJob - 1) / kCommitsInJob, [&](size_t job) {
      const size_t begin = job * kCommitsInJob;
      const auto own = std::span(commits).subspan(begin, std::min(kCommitsInJob, commits.size() - begin));
      std::vector<RecordKey> keys;
      for (const CommitNumber commit : own)
        keys.push_back(key_of(graph_->id(commit), graph_->time(commit), graph_->first_parent(commit)));
      const std::vector<bool> is_kept = index_.chunks_.contain(keys);
      ChunkWriter writer = index_.changes_writer();
      size_t files = 0;
      for (size_t i = 0; i < own.size(); ++i) {
        if (is_kept[i]) continue;
        files +=
            index_.add_changes(writer, graph_->id(own[i]), graph_->time(own[i]), graph_->first_parent(own[i])).size();
      }
      writer.flush();
      changed_files_ += files;
      advance(own.size());
    });
  }

  /// Goes down the tree one level at a time, into the folders that a new commit changed.
  void add_files() {
    start("files", changed_files_);
    for (std::vector<std::string> level{""}; !level.empty();) {
      std::vector<std::vector<std::string>> below(level.size());
      parallel_for(level.size(), [&](size_t i) { below[i] = add_folder(level[i]); });
      level.clear();
      for (std::vector<std::string>& folders : below) std::ranges::move(folders, std::back_inserter(level));
    }
    advance(total_);
  }

  /// Stores a folder's records and the new deltas of its files. Returns the folders in it that have changed.
  std::vector<std::string> add_folder(const std::string& folder) {
    std::vector<std::string> folders;
    std::vector<DeltaKey> keys;
    size_t changed_files = 0;
    for (const auto& [path, record] : index_.paths_.records_in(*graph_, folder)) {
      if (record.commits.back() < first_) continue;
      if (path.ends_with('/')) {
        folders.push_back(path);
        continue;
      }
      changed_files += std::ranges::count_if(record.commits, [&](CommitNumber commit) {
        return commit >= first_ && commit < graph_->size() && graph_->parents(commit).size() < 2;
      });
      if (!lang::language_for(path).is_known() || lang::kind_of(path) == lang::FileKind::kGenerated) continue;
      std::unordered_set<uint64_t> seen;
      for (const DeltaKey& key : PathTimeline(*graph_, record).delta_keys(path, first_)) {
        if (seen.insert(key.hash()).second) keys.push_back(key);
      }
    }
    index_.add_deltas(worth_diffing(keys), [](size_t, const std::string&) {});
    advance(changed_files);
    return folders;
  }

  /// Those that the index lacks, and whose blobs a partial clone need not download.
  std::vector<DeltaKey> worth_diffing(const std::vector<DeltaKey>& keys) const {
    const std::vector<bool> is_kept = index_.chunks_.contain(keys_of(keys));
    const std::vector<git::ObjectId> unfetched = index_.repository_.unfetched(blobs_of(keys));
    const auto lacks = [&](const git::ObjectId& id) {
      return std::binary_search(unfetched.begin(), unfetched.end(), id);
    };
    std::vector<DeltaKey> wanted;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!is_kept[i] && !lacks(keys[i].before) && !lacks(keys[i].after)) wanted.push_back(keys[i]);
    }
    return wanted;
  }

  void start(std::string_view stage, size_t total) {
    stage_ = stage;
    total_ = total;
    done_ = 0;
  }

  void advance(size_t steps) {
    index_.file_.throw_if_failed();
    const std::lock_guard lock(mutex_);
    done_ = std::min(total_, done_ + steps);
    if (index_.shared_.index_progress) index_.shared_.index_progress(stage_, done_, total_);
  }

  Index& index_;
  GraphPtr graph_;
  CommitNumber first_ = 0;  // The commits before it were done by an earlier run.
  std::atomic<size_t> changed_files_ = 0;
  std::mutex mutex_;
  std::string_view stage_;
  size_t done_ = 0, total_ = 0;
};

size_t Index::fill() {
  if (path().empty()) throw Error("there is no folder for the index", "set TRACEVIC_CACHE_DIR");
  forget_pruned_commits();
  const GraphPtr graph = paths_.graph_with(all_tips());
  Filler(*this, graph).run();
  save();
  file_.throw_if_failed();
  return graph->size();
}

}  // namespace tracevic::history
