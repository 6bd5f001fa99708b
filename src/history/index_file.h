#pragma once

// The index on disk. It must survive `kill -9` and a full disk, serve several processes at once, and never give a
// wrong answer when damaged. So it is one SQLite file that changes only in transactions, and each value is a zstd
// frame, with its checksum, that repeats the key that it was stored under.
//
//   table       key                              value
//   graph       0                                a stamp of format and history; the CommitGraph
//   paths       hash of a path                   its PathRecord
//   changes     first commit number of a block   the files that each commit of the block changed
//   chunks      serial number                    the records of some deltas, mostly of one file
//   places      hash of a DeltaKey               a chunk's number (a plain integer: the chunk confirms it)

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "history/commit_graph.h"
#include "history/path_record.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tracevic::history {

/// One connection, for one thread at a time. Damage is thrown as DamagedData, any other failure as Error.
class IndexFile {
 public:
  enum class Table { kGraph, kPaths, kChanges, kChunks };
  enum class Mode {
    kRead,
    kUpdate,
    kCreate,  // A new file that nobody else can see yet, so it needs no journal.
  };
  /// A value made ready for storing, which needs no connection.
  struct Packed {
    int64_t key;
    std::string frame;
  };
  static Packed pack(int64_t key, std::string_view value);
  static std::string unpack(const Packed& packed);

  /// An empty `path` keeps a new index in memory.
  IndexFile(const std::filesystem::path& path, Mode mode);
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;
  ~IndexFile();

  /// Lasts until `commit`, and is rolled back without it. Reads inside one share a single file lock.
  class Transaction {
   public:
    explicit Transaction(IndexFile& file);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();
    void commit();

   private:
    IndexFile& file_;
  };

  std::optional<Packed> get(Table table, int64_t key);
  /// The row with the greatest key that is at most `key`.
  std::optional<Packed> get_at_most(Table table, int64_t key);
  void put(Table table, const Packed& packed);
  std::optional<int64_t> place(uint64_t delta);
  void put_place(uint64_t delta, int64_t chunk);

 private:
  class Statement;
  Statement prepare(const std::string& sql);
  std::optional<Packed> select(Table table, std::string_view condition, int64_t key);
  void execute(const char* sql);
  void check(int status) const;

  std::filesystem::path path_;
  sqlite3* database_ = nullptr;
  std::map<std::string, sqlite3_stmt*> statements_;
};

/// Throws DamagedData if the index has another format, or describes the history before a deepening or a replace ref.
CommitGraph read_graph(IndexFile& file, const git::Repository& repository);
void write_graph(IndexFile& file, const git::Repository& repository, const CommitGraph& graph);

int64_t path_key(std::string_view path);

/// A block of `changes` is a sequence of these, one for each commit. A merge's list is empty.
void write_changes(ByteWriter& block, const std::vector<git::Change>& changes);
std::vector<git::Change> read_changes(std::string_view block, size_t position);

/// A chunk is a sequence of deltas, each the hash of its key and its record.
void write_delta(ByteWriter& chunk, uint64_t key, std::string_view record);

class Chunk {
 public:
  explicit Chunk(std::string stored);
  std::optional<std::string_view> find(uint64_t key) const;
  size_t bytes() const { return stored_.size() + 16 * places_.size(); }

 private:
  std::string stored_;
  std::vector<std::pair<uint64_t, size_t>> places_;  // Keys, and the offsets of their records.
};

/// Told how far a long job has come. It is called from one thread at a time.
using Progress = std::function<void(std::string_view stage, size_t done, size_t total)>;

struct IndexOptions {
  bool stores_deltas = true;  // Those of files in known languages. Others are diffed when needed.
  Progress progress;
};

/// Adds to `file`, in one transaction, the commits that `tips` lead to and that `graph` lacks, and returns the graph
/// with them. `graph` must be the one that `file` holds.
CommitGraph add_to_index(IndexFile& file, git::Repository& repository, CommitGraph graph,
                         const std::vector<std::string>& tips, const IndexOptions& options);

}  // namespace tracevic::history
