#pragma once

// The values of the index's tables, but for those that CommitGraph and PathRecord write themselves.

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "history/commit_graph.h"
#include "history/index_file.h"
#include "history/path_record.h"

namespace tracevic {

/// Throws DamagedData if the index has another format, or describes the history before a deepening or a replace ref.
CommitGraph read_graph(IndexFile& file, const Repository& repository);
void write_graph(IndexFile& file, const Repository& repository, const CommitGraph& graph);

int64_t path_key(std::string_view path);

/// A block of `changes` is a sequence of these, one for each commit. A merge's list is empty.
void write_changes(ByteWriter& block, const std::vector<Change>& changes);
std::vector<Change> read_changes(std::string_view block, size_t position);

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

}  // namespace tracevic
