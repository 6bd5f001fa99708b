#include "history/index_file.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/hash.h"

namespace tracevic::history {
namespace {

constexpr int kLockWaitMilliseconds = 600'000;
constexpr std::array<const char*, 4> kTableNames{"graph", "paths", "changes", "chunks"};

const char* name_of(IndexFile::Table table) {
  return kTableNames[static_cast<size_t>(table)];
}

// Raise it with any change to a record's bytes, to how lines are diffed, or to which languages are known and how
// their contexts are read.
constexpr uint64_t kIndexFormat = 2;

uint64_t stamp_of(const git::Repository& repository) {
  return hash_mix(kIndexFormat, repository.history_fingerprint());
}

}  // namespace

/// One use of a prepared statement.
class IndexFile::Statement {
 public:
  Statement(IndexFile& file, sqlite3_stmt* statement) : file_(file), statement_(statement) {}
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() { sqlite3_reset(statement_); }

  /// Runs it with `key` as its first parameter. Returns whether it gave a row.
  bool run(int64_t key) {
    sqlite3_bind_int64(statement_, 1, key);
    const int status = sqlite3_step(statement_);
    file_.check(status);
    return status == SQLITE_ROW;
  }
  sqlite3_stmt* get() const { return statement_; }

 private:
  IndexFile& file_;
  sqlite3_stmt* statement_;
};

IndexFile::Packed IndexFile::pack(int64_t key, std::string_view value) {
  std::string keyed(value);
  keyed.append(reinterpret_cast<const char*>(&key), sizeof key);
  return {key, compress(keyed)};
}

std::string IndexFile::unpack(const Packed& packed) {
  std::string value = decompress(packed.frame);
  const size_t size = value.size() - std::min(value.size(), sizeof packed.key);
  if (ByteReader(std::string_view(value).substr(size)).value<int64_t>() != packed.key) {
    throw DamagedData("a record of the index stands under the wrong key");
  }
  value.resize(size);
  return value;
}

IndexFile::IndexFile(const std::filesystem::path& path, Mode mode) : path_(path) {
  // Even a reader opens for writing where it may, so that it can roll back what a killed writer left.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == Mode::kCreate ? SQLITE_OPEN_CREATE : 0);
  try {
    check(sqlite3_open_v2(path.empty() ? ":memory:" : path.c_str(), &database_, flags, nullptr));
    sqlite3_busy_timeout(database_, kLockWaitMilliseconds);
    execute(mode == Mode::kRead ? "PRAGMA cache_size = -4000" : "PRAGMA cache_size = -64000");
    if (mode != Mode::kCreate) return;
    execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    execute("CREATE TABLE places (key INTEGER PRIMARY KEY, value INTEGER)");
    for (const char* table : kTableNames) {
      execute(fmt::format("CREATE TABLE {} (key INTEGER PRIMARY KEY, value BLOB)", table).c_str());
    }
  } catch (...) {
    sqlite3_close(database_);
    throw;
  }
}

IndexFile::~IndexFile() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

IndexFile::Transaction::Transaction(IndexFile& file) : file_(file) {
  file_.execute("BEGIN");
}

IndexFile::Transaction::~Transaction() {
  if (sqlite3_get_autocommit(file_.database_) == 0)
    sqlite3_exec(file_.database_, "ROLLBACK", nullptr, nullptr, nullptr);
}

void IndexFile::Transaction::commit() {
  file_.execute("COMMIT");
}

std::optional<IndexFile::Packed> IndexFile::select(Table table, std::string_view condition, int64_t key) {
  Statement statement = prepare(fmt::format("SELECT key, value FROM {} WHERE key {}", name_of(table), condition));
  if (!statement.run(key)) return std::nullopt;
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement.get(), 1));
  return Packed{sqlite3_column_int64(statement.get(), 0), {bytes, bytes + sqlite3_column_bytes(statement.get(), 1)}};
}

std::optional<IndexFile::Packed> IndexFile::get(Table table, int64_t key) {
  return select(table, "= ?", key);
}

std::optional<IndexFile::Packed> IndexFile::get_at_most(Table table, int64_t key) {
  return select(table, "<= ? ORDER BY key DESC LIMIT 1", key);
}

void IndexFile::put(Table table, const Packed& packed) {
  Statement statement = prepare(fmt::format("INSERT OR REPLACE INTO {} VALUES (?, ?)", name_of(table)));
  check(sqlite3_bind_blob64(statement.get(), 2, packed.frame.data(), packed.frame.size(), SQLITE_STATIC));
  statement.run(packed.key);
}

std::optional<int64_t> IndexFile::place(uint64_t delta) {
  static const std::string sql = "SELECT value FROM places WHERE key = ?";
  Statement statement = prepare(sql);
  if (!statement.run(static_cast<int64_t>(delta))) return std::nullopt;
  return sqlite3_column_int64(statement.get(), 0);
}

void IndexFile::put_place(uint64_t delta, int64_t chunk) {
  static const std::string sql = "INSERT OR IGNORE INTO places VALUES (?, ?)";
  Statement statement = prepare(sql);
  sqlite3_bind_int64(statement.get(), 2, chunk);
  statement.run(static_cast<int64_t>(delta));
}

IndexFile::Statement IndexFile::prepare(const std::string& sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) check(sqlite3_prepare_v2(database_, sql.c_str(), -1, &statement, nullptr));
  return {*this, statement};
}

void IndexFile::execute(const char* sql) {
  check(sqlite3_exec(database_, sql, nullptr, nullptr, nullptr));
}

void IndexFile::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const std::string message = fmt::format("cannot use the index {}: {}", path_.string(), sqlite3_errmsg(database_));
  // Our statements are fixed, so SQLITE_ERROR means that the tables are not ours.
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) throw DamagedData(message);
  throw Error(message, "free some space there, or set TRACEVIC_CACHE_DIR to another folder");
}

CommitGraph read_graph(IndexFile& file, const git::Repository& repository) {
  const std::optional<IndexFile::Packed> row = file.get(IndexFile::Table::kGraph, 0);
  const std::string value = row ? IndexFile::unpack(*row) : "";
  if (ByteReader(value).value<uint64_t>() != stamp_of(repository)) throw DamagedData("the index is out of date");
  return CommitGraph(std::string_view(value).substr(sizeof(uint64_t)));
}

void write_graph(IndexFile& file, const git::Repository& repository, const CommitGraph& graph) {
  ByteWriter stamp;
  stamp.value(stamp_of(repository));
  file.put(IndexFile::Table::kGraph, IndexFile::pack(0, stamp.bytes() + graph.record()));
}

int64_t path_key(std::string_view path) {
  return static_cast<int64_t>(hash_text(path));
}

void write_changes(ByteWriter& block, const std::vector<git::Change>& changes) {
  ByteWriter list;
  for (const git::Change& change : changes) {
    list.text(change.path);
    list.text(change.before.raw());
    list.text(change.after.raw());
    list.value<uint8_t>(change.executable ? 1 : 0);
  }
  block.text(list.bytes());
}

std::vector<git::Change> read_changes(std::string_view block, size_t position) {
  ByteReader lists(block);
  for (; position > 0; --position) lists.text();
  std::vector<git::Change> changes;
  for (ByteReader list(lists.text()); !list.done();) {
    changes.push_back({std::string(list.text()), git::ObjectId::from_raw(list.text()),
                       git::ObjectId::from_raw(list.text()), list.value<uint8_t>() != 0});
  }
  return changes;
}

void write_delta(ByteWriter& chunk, uint64_t key, std::string_view record) {
  chunk.value(key);
  chunk.text(record);
}

Chunk::Chunk(std::string stored) : stored_(std::move(stored)) {
  for (ByteReader reader(stored_); !reader.done();) {
    const auto key = reader.value<uint64_t>();
    places_.emplace_back(key, reader.text().data() - stored_.data() - sizeof(uint32_t));
  }
}

std::optional<std::string_view> Chunk::find(uint64_t key) const {
  const auto found = std::ranges::find(places_, key, &std::pair<uint64_t, size_t>::first);
  if (found == places_.end()) return std::nullopt;
  return ByteReader(std::string_view(stored_).substr(found->second)).text();
}

}  // namespace tracevic::history
