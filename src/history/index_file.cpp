#include "history/index_file.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/bytes.h"

namespace tracevic::history {
namespace {

namespace fs = std::filesystem;
using Table = IndexFile::Table;

constexpr int kLockWaitMilliseconds = 10'000;
constexpr size_t kBytesInSave = 16U << 20U;
constexpr size_t kMostUnsavedBytes = 192U << 20U;  // Where there is no file to save them in.
constexpr std::array<const char*, 3> kTableNames{"paths", "chunks", "contents"};
constexpr const char* kRoomHint = "free some space there, or set TRACEVIC_CACHE_DIR to another folder";

std::string pack(Table table, int64_t key, std::string_view value) {
  // Only chunks hold text. The rest is mostly ids, on which a harder try is wasted.
  return compress(std::string(value).append(reinterpret_cast<const char*>(&key), sizeof key),
                  table == Table::kChunks ? 1 : -1);
}

std::string unpack(int64_t key, std::string_view frame) {
  std::string value = decompress(frame);
  const size_t size = value.size() - std::min(value.size(), sizeof key);
  if (ByteReader(std::string_view(value).substr(size)).value<int64_t>() != key)
    throw DamagedData("a record of the index stands under the wrong key");
  value.resize(size);
  return value;
}

void remove_index(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
  fs::remove(path.string() + "-journal", ignored);
}

/// Deletes the least recently used indexes beside `own` until all fit in `limit`. Returns false if `own` alone does
/// not, and then deletes only that.
bool trim_folder(const fs::path& own, uint64_t limit) {
  std::error_code failure;
  uint64_t total = fs::file_size(own, failure);
  if (failure) return true;
  if (total > limit) {
    remove_index(own);
    return false;
  }
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> others;
  for (const fs::directory_entry& file : fs::directory_iterator(own.parent_path(), failure)) {
    if (file.path().extension() != own.extension() || file.path() == own) continue;
    if (const uint64_t size = file.file_size(failure); !failure)
      others.emplace_back(file.last_write_time(failure), size, file.path());
  }
  std::ranges::sort(others, std::greater());
  for (const auto& [time, size, path] : others) {
    total += size;
    if (total > limit) remove_index(path);
  }
  return true;
}

}  // namespace

/// Damage is thrown as DamagedData, any other failure as Error.
class IndexFile::Connection {
 public:
  Connection(const fs::path& path, bool writes) : path_(path), writes_(writes) {
    // Even a reader opens for writing where it may, so that it can roll back what a killed writer left.
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(path.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (writes ? SQLITE_OPEN_CREATE : 0), nullptr);
    database_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, kLockWaitMilliseconds);
    // A power cut can then damage the file, which the checksums show.
    execute("PRAGMA synchronous = OFF; PRAGMA cache_size = -512; PRAGMA cell_size_check = ON");
  }

  void execute(const std::string& sql) { check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr)); }

  /// Adds the rows from `first` to `last`. `value` is the column to read.
  void select(Table table, const char* value, int64_t first, int64_t last, std::vector<Row>& rows) {
    sqlite3_stmt* statement =
        prepare(fmt::format("SELECT key, {} FROM {} WHERE key BETWEEN ? AND ?", value, name_of(table)));
    sqlite3_bind_int64(statement, 1, first);
    sqlite3_bind_int64(statement, 2, last);
    while (step(statement)) {
      const int64_t key = sqlite3_column_int64(statement, 0);
      if (key < first || key > last) throw DamagedData("the index gave a row that was not asked for");
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, 1));
      rows.emplace_back(key, std::string(bytes, bytes + sqlite3_column_bytes(statement, 1)));
    }
  }

  void insert(Table table, int64_t key, std::string_view frame) {
    sqlite3_stmt* statement = prepare(fmt::format("INSERT OR REPLACE INTO {} VALUES (?, ?)", name_of(table)));
    sqlite3_bind_int64(statement, 1, key);
    check(sqlite3_bind_blob64(statement, 2, frame.data(), frame.size(), SQLITE_STATIC));
    step(statement);
  }

 private:
  struct Close {
    void operator()(sqlite3* database) const { sqlite3_close(database); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  static const char* name_of(Table table) { return kTableNames[static_cast<size_t>(table)]; }

  sqlite3_stmt* prepare(const std::string& sql) {
    std::unique_ptr<sqlite3_stmt, Close>& statement = statements_[sql];
    if (!statement) {
      sqlite3_stmt* made = nullptr;
      check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &made, nullptr));
      statement.reset(made);
    }
    sqlite3_reset(statement.get());
    return statement.get();
  }

  /// Returns whether the statement gave a row.
  bool step(sqlite3_stmt* statement) {
    const int status = sqlite3_step(statement);
    check(status);
    return status == SQLITE_ROW;
  }

  void check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
    const std::string message =
        fmt::format("cannot use the index {}: {}", path_.string(), sqlite3_errmsg(database_.get()));
    // Our statements are fixed, so SQLITE_ERROR means that the tables are not ours. A reader may only have come before
    // the writer that makes them.
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || (status == SQLITE_ERROR && writes_))
      throw DamagedData(message);
    throw Error(message, kRoomHint);
  }

  fs::path path_;
  bool writes_;
  std::unique_ptr<sqlite3, Close> database_;  // Closing it rolls back a transaction that is under way.
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
};

IndexFile::IndexFile(fs::path path, uint64_t limit) : path_(std::move(path)), limit_(limit) {}

IndexFile::~IndexFile() = default;

void IndexFile::discard() {
  connection_.reset();
  remove_index(path_);
}

template <class Read>
void IndexFile::try_reading(const Read& read) {
  try {
    if (!std::exchange(has_tried_opening_, true) && !path_.empty()) {
      std::error_code ignored;
      fs::last_write_time(path_, fs::file_time_type::clock::now(), ignored);  // This marks it as used.
      if (fs::exists(path_, ignored)) connection_ = std::make_unique<Connection>(path_, false);
    }
    if (connection_) read(*connection_);
  } catch (const DamagedData&) {
    discard();
  } catch (const Error&) {
    connection_.reset();
  }
}

std::vector<IndexFile::Row> IndexFile::get_range(Table table, int64_t first, int64_t last) {
  std::vector<Row> rows;
  std::unique_lock lock(mutex_);
  for (auto row = unsaved_.lower_bound({table, first}), end = unsaved_.upper_bound({table, last}); row != end; ++row)
    rows.emplace_back(row->first.second, row->second);
  if (first < last || rows.empty())
    try_reading([&](Connection& file) { file.select(table, "value", first, last, rows); });
  lock.unlock();
  try {
    for (auto& [key, value] : rows) value = unpack(key, value);
    return rows;
  } catch (const DamagedData&) {
    lock.lock();
    discard();
    return {};
  }
}

std::optional<std::string> IndexFile::get(Table table, int64_t key) {
  std::vector<Row> rows = get_range(table, key, key);
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front().second));
}

bool IndexFile::contains(Table table, int64_t key) {
  const std::lock_guard lock(mutex_);
  std::vector<Row> rows;
  try_reading([&](Connection& file) { file.select(table, "''", key, key, rows); });
  return !rows.empty() || unsaved_.contains({table, key});
}

void IndexFile::put(Table table, int64_t key, std::string_view value) {
  std::string frame = pack(table, key, value);
  const std::lock_guard lock(mutex_);
  new_bytes_ += frame.size();
  unsaved_[{table, key}] = std::move(frame);
  if (new_bytes_ >= kBytesInSave) save_while_locked();
}

bool IndexFile::has_unsaved_rows() {
  const std::lock_guard lock(mutex_);
  return new_bytes_ > 0;
}

void IndexFile::write_unsaved() {
  std::error_code ignored;  // Opening the file gives the reason.
  // The index holds the repository's code, which may be private.
  if (fs::create_directories(path_.parent_path(), ignored))
    fs::permissions(path_.parent_path(), fs::perms::owner_all, ignored);
  Connection file(path_, true);
  file.execute("BEGIN IMMEDIATE");
  for (const char* table : kTableNames)
    file.execute(fmt::format("CREATE TABLE IF NOT EXISTS {} (key INTEGER PRIMARY KEY, value BLOB)", table));
  for (const auto& [place, frame] : unsaved_) file.insert(place.first, place.second, frame);
  file.execute("COMMIT");
}

void IndexFile::save_while_locked() {
  if (std::exchange(new_bytes_, 0) == 0) return;
  connection_.reset();
  has_tried_opening_ = false;
  try {
    if (!path_.empty()) {
      try {
        write_unsaved();
      } catch (const DamagedData&) {
        discard();
        write_unsaved();
      }
      if (!trim_folder(path_, limit_)) {
        throw Error(fmt::format("the index would be larger than the cache's limit of {} MB", limit_ / 1'000'000),
                    "raise TRACEVIC_CACHE_MB");
      }
      unsaved_.clear();
    }
  } catch (const Error& error) {
    failure_ = error;
  }
  // Of rows that could not be saved, this process still needs the paths. It has caches of its own for the others.
  unsaved_.erase(unsaved_.lower_bound({Table::kChunks, INT64_MIN}), unsaved_.end());
  size_t bytes = 0;
  for (const auto& [place, frame] : unsaved_) bytes += frame.size();
  if (bytes > kMostUnsavedBytes) unsaved_.clear();
}

void IndexFile::save() {
  const std::lock_guard lock(mutex_);
  save_while_locked();
}

void IndexFile::throw_if_failed() {
  const std::lock_guard lock(mutex_);
  if (const std::optional<Error> failure = std::exchange(failure_, std::nullopt))
    throw Error(failure->what(), failure->hint());
}

void IndexFile::reopen() {
  const std::lock_guard lock(mutex_);
  connection_.reset();
  has_tried_opening_ = false;
}

}  // namespace tracevic::history
