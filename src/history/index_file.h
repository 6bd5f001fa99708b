#pragma once

// The index on disk: a cache of rows, any of which may be lost at any time. It must survive `kill -9` and a full disk,
// serve several processes at once, and never give a wrong answer when damaged. So it is one SQLite file that changes
// only in short transactions, and each value is a zstd frame, with its checksum, that repeats the key that it was
// stored under. A file that is found damaged is deleted.
//
//   table       written by      rows
//   paths       path_index.h    the commit graph, a listing of each folder, a record of each path
//   chunks      chunks.h        deltas, and lists of the files that commits changed, many to a row
//   contents    chunks.h        the keys in each chunk

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tracevic::history {

/// Reading never fails: what cannot be read is absent. Any thread may use it.
class IndexFile {
 public:
  enum class Table { kPaths, kChunks, kContents };
  using Row = std::pair<int64_t, std::string>;

  /// With an empty `path`, rows are only kept in memory. `limit` is for all the indexes in its folder together.
  IndexFile(std::filesystem::path path, uint64_t limit);
  ~IndexFile();

  const std::filesystem::path& path() const { return path_; }
  std::optional<std::string> get(Table table, int64_t key);
  /// The rows from key `first` to key `last`, in any order.
  std::vector<Row> get_range(Table table, int64_t first, int64_t last);
  bool contains(Table table, int64_t key);
  /// The row waits in memory until `save`, or until many do.
  void put(Table table, int64_t key, std::string_view value);
  bool has_unsaved_rows();

  /// Writes the waiting rows, then deletes the least recently used indexes until the folder is within its limit.
  void save();
  /// Throws if a save has failed since the last call.
  void throw_if_failed();
  /// Looks at the file anew, since another process may have made or replaced it.
  void reopen();

 private:
  class Connection;

  /// Runs `read` on the file, if there is one that works.
  template <class Read>
  void try_reading(const Read& read);
  void write_unsaved();
  void save_while_locked();
  void discard();

  std::filesystem::path path_;
  uint64_t limit_;
  std::mutex mutex_;  // Guards all below.
  std::unique_ptr<Connection> connection_;
  bool has_tried_opening_ = false;
  std::map<std::pair<Table, int64_t>, std::string> unsaved_;  // Compressed.
  size_t new_bytes_ = 0;                                      // Of those that came since the last try at saving.
  std::optional<Error> failure_;
};

}  // namespace tracevic::history
