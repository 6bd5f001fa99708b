#pragma once

// Keeps small records that are named by their content, such as deltas. Records that are used together have the same
// *group*, and are compressed together in chunks. A chunk's row has the group in the upper half of its key, so a
// group's rows are neighbours, and a row of `contents` under the same key lists what the chunk holds. Rows are only
// ever added, so processes that write at once cannot spoil each other's.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/cache.h"
#include "history/index_file.h"

namespace tracevic::history {

struct RecordKey {
  uint32_t group;
  uint64_t hash;
};

/// Any thread may use it.
class Chunks {
 public:
  explicit Chunks(IndexFile& file) : file_(file) {}

  /// Each key's record, if it is kept.
  std::vector<std::optional<std::string>> find(std::span<const RecordKey> keys);
  /// Whether each key's record is kept.
  std::vector<bool> contain(std::span<const RecordKey> keys);

 private:
  struct Place {
    int64_t chunk;
    size_t position;  // Among the chunk's records.
    size_t key;       // Among those asked for.
  };
  struct Chunk {
    std::string stored;
    size_t bytes() const { return stored.size(); }
  };

  /// The places in one chunk come together, and in rising order.
  std::vector<Place> locate(std::span<const RecordKey> keys);
  /// Empty if it is lost.
  std::shared_ptr<const Chunk> load(int64_t row);

  IndexFile& file_;
  Cache<Chunk> recent_{4U << 20U};
};

/// Gathers records into chunks. Those of one group should be added one after another.
class ChunkWriter {
 public:
  /// `chunk_bytes` should be small enough to unpack for the sake of one record, and large enough to compress well.
  ChunkWriter(IndexFile& file, size_t chunk_bytes) : file_(file), chunk_bytes_(chunk_bytes) {}

  void add(const RecordKey& key, std::string_view record);
  /// Hands the last chunk to the file.
  void flush();

 private:
  IndexFile& file_;
  size_t chunk_bytes_;
  uint32_t group_ = 0;
  ByteWriter contents_, chunk_;
};

}  // namespace tracevic::history
