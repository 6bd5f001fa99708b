#pragma once

// The file of examples that `tracevic extract` writes and `tracevic-train` reads.
//
// It is written and read once from front to back, and must be small enough to send to another machine. So examples
// are gathered into blocks (graph_block.h), and the file is a list of records:
//
//   "TVGRAPHS", u32 version
//   a record with the feature names, one for each block, and an empty one that marks the end
//   record: u32 size, the bytes, u64 hash of this record and all before it

#include <filesystem>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/file.h"
#include "model/example.h"
#include "model/graph_block.h"

namespace tracevic::model {

/// For one thread at a time. The file appears on `commit`, whole.
class GraphFileWriter {
 public:
  GraphFileWriter(const std::filesystem::path& path, evidence::FeatureNames names);

  /// Throws Error if the example contradicts itself or the feature names.
  void add(const Example& example);
  void commit();

 private:
  void write_record(std::string_view bytes);
  void write_block();

  AtomicFile file_;
  evidence::FeatureNames names_;
  GraphBlock block_;
  uint64_t hash_ = 0;
};

class GraphFileReader {
 public:
  /// Checks the whole file. Throws DamagedData if it is cut short or altered, and Error if it is of another version.
  explicit GraphFileReader(const std::filesystem::path& path);

  const evidence::FeatureNames& names() const { return names_; }

  /// A hash of the file's content.
  uint64_t checksum() const { return hash_; }

  /// The examples in the order in which they were added, then nothing.
  std::optional<Example> next();

 private:
  void read_records(ByteReader reader);

  evidence::FeatureNames names_;
  std::vector<std::string> blocks_;
  size_t next_block_ = 0;
  std::vector<Example> pending_;  // What is left of the current block, last first.
  uint64_t hash_ = 0;
};

}  // namespace tracevic::model
