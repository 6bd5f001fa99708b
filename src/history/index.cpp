#include "history/index.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "base/cleanup.h"
#include "base/hash.h"

namespace tracevic::history {
namespace {

namespace fs = std::filesystem;
using Table = IndexFile::Table;

/// Lets one process at a time write an index. The system releases it however the process ends.
class WriterLock {
 public:
  explicit WriterLock(const fs::path& index) {
    std::error_code ignored;  // The open below gives the reason.
    // The index holds the repository's code, which may be private.
    if (fs::create_directories(index.parent_path(), ignored))
      fs::permissions(index.parent_path(), fs::perms::owner_all, ignored);
    descriptor_ = ::open((index.string() + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor_ < 0) {
      throw Error(
          fmt::format("cannot write in {}: {}", index.parent_path().string(), std::generic_category().message(errno)),
          "set TRACEVIC_CACHE_DIR to a folder that you can write to");
    }
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock() { close(descriptor_); }

 private:
  int descriptor_;
};

std::vector<std::string> tips_with(const git::ObjectId& also) {
  std::vector<std::string> tips{"--branches", "--tags", "--remotes", "HEAD"};
  if (also) tips.push_back(also.hex());
  return tips;
}

fs::path staging_of(const fs::path& index) {
  return index.string() + ".new";
}

/// Writes a whole index beside `path` and then renames it, so that readers see the old one or the new.
CommitGraph build(const fs::path& path, git::Repository& repository, const git::ObjectId& also,
                  const IndexOptions& options) {
  const fs::path staging = staging_of(path);
  const Cleanup on_signal([&] { unlink(staging.c_str()); });
  try {
    auto file = std::make_unique<IndexFile>(staging, IndexFile::Mode::kCreate);
    CommitGraph graph = add_to_index(*file, repository, {}, tips_with(also), options);
    file.reset();
    fs::remove(path.string() + "-journal");  // SQLite would replay the old file's journal into the new one.
    fs::rename(staging, path);
    return graph;
  } catch (...) {
    fs::remove(staging);
    throw;
  }
}

}  // namespace

fs::path Index::location(const fs::path& cache_dir, const git::Repository& repository) {
  return fs::absolute(cache_dir) / "index" / fmt::format("{:016x}.sqlite", hash_text(repository.common_dir().string()));
}

std::shared_ptr<Index> Index::open(const fs::path& path, const git::Repository& repository) {
  auto file = std::make_unique<IndexFile>(path, IndexFile::Mode::kRead);
  CommitGraph graph = read_graph(*file, repository);
  return std::make_shared<Index>(std::move(file), std::move(graph));
}

std::shared_ptr<Index> Index::update(const fs::path& path, git::Repository& repository, const git::ObjectId& also,
                                     const IndexOptions& options, bool afresh) {
  const WriterLock lock(path);
  fs::remove(staging_of(path));  // A writer that was killed outright leaves it.
  std::optional<CommitGraph> graph;
  if (!afresh && fs::exists(path)) {
    try {
      IndexFile file(path, IndexFile::Mode::kUpdate);
      graph = add_to_index(file, repository, read_graph(file, repository), tips_with(also), options);
    } catch (const DamagedData&) {
      graph.reset();
    }
  }
  if (!graph) graph = build(path, repository, also, options);
  return std::make_shared<Index>(std::make_unique<IndexFile>(path, IndexFile::Mode::kRead), std::move(*graph));
}

std::shared_ptr<Index> Index::in_memory(git::Repository& repository, const git::ObjectId& also) {
  auto file = std::make_unique<IndexFile>("", IndexFile::Mode::kCreate);
  CommitGraph graph = add_to_index(*file, repository, {}, tips_with(also), {.stores_deltas = false});
  return std::make_shared<Index>(std::move(file), std::move(graph));
}

PathRecord Index::path_record(std::string_view path) {
  std::unique_lock lock(mutex_);
  const std::optional<IndexFile::Packed> row = file_->get(Table::kPaths, path_key(path));
  lock.unlock();
  if (!row) throw DamagedData("the index has lost a path");
  return PathRecord::parse(IndexFile::unpack(*row));
}

std::vector<git::Change> Index::changes(CommitNumber commit) {
  std::unique_lock lock(mutex_);
  const std::optional<IndexFile::Packed> row = file_->get_at_most(Table::kChanges, commit);
  lock.unlock();
  if (!row) throw DamagedData("the index lacks a commit's changes");
  return read_changes(IndexFile::unpack(*row), commit - row->key);
}

std::vector<std::string> Index::delta_records(std::span<const DeltaKey> keys) {
  struct Wanted {
    std::shared_ptr<const Chunk> chunk;
    std::optional<IndexFile::Packed> row;
    std::vector<size_t> keys;
  };
  std::map<int64_t, Wanted> wanted;
  {
    const std::lock_guard lock(mutex_);
    const IndexFile::Transaction reading(*file_);
    for (size_t i = 0; i < keys.size(); ++i) {
      if (const std::optional<int64_t> number = file_->place(keys[i].hash())) wanted[*number].keys.push_back(i);
    }
    for (auto& [number, item] : wanted) {
      item.chunk = chunks_.find(number);
      if (!item.chunk) item.row = file_->get(Table::kChunks, number);
    }
  }
  std::vector<std::string> records(keys.size());
  for (auto& [number, item] : wanted) {
    if (item.row) item.chunk = chunks_.insert(number, std::make_shared<Chunk>(IndexFile::unpack(*item.row)));
    for (const size_t i : item.keys) {
      const std::optional<std::string_view> record = item.chunk ? item.chunk->find(keys[i].hash()) : std::nullopt;
      if (!record) throw DamagedData("the index has lost a delta");
      records[i] = *record;
    }
    item.chunk.reset();
  }
  return records;
}

}  // namespace tracevic::history
