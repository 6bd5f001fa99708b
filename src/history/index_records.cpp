#include "history/index_records.h"

#include <algorithm>

#include "base/hash.h"

namespace tracevic {
namespace {

// Raise it with any change to a record's bytes or to how lines are diffed.
constexpr uint64_t kIndexFormat = 1;

uint64_t stamp_of(const Repository& repository) {
  return hash_mix(kIndexFormat, repository.history_fingerprint());
}

}  // namespace

CommitGraph read_graph(IndexFile& file, const Repository& repository) {
  const std::optional<IndexFile::Packed> row = file.get(IndexFile::Table::kGraph, 0);
  const std::string value = row ? IndexFile::unpack(*row) : "";
  if (ByteReader(value).value<uint64_t>() != stamp_of(repository)) throw DamagedData("the index is out of date");
  return CommitGraph(std::string_view(value).substr(sizeof(uint64_t)));
}

void write_graph(IndexFile& file, const Repository& repository, const CommitGraph& graph) {
  ByteWriter stamp;
  stamp.value(stamp_of(repository));
  file.put(IndexFile::Table::kGraph, IndexFile::pack(0, stamp.bytes() + graph.record()));
}

int64_t path_key(std::string_view path) {
  return static_cast<int64_t>(hash_text(path));
}

void write_changes(ByteWriter& block, const std::vector<Change>& changes) {
  ByteWriter list;
  for (const Change& change : changes) {
    list.text(change.path);
    list.text(change.before.raw());
    list.text(change.after.raw());
    list.value<uint8_t>(change.executable ? 1 : 0);
  }
  block.text(list.bytes());
}

std::vector<Change> read_changes(std::string_view block, size_t position) {
  ByteReader lists(block);
  for (; position > 0; --position) lists.text();
  std::vector<Change> changes;
  for (ByteReader list(lists.text()); !list.done();) {
    changes.push_back({std::string(list.text()), ObjectId::from_raw(list.text()), ObjectId::from_raw(list.text()),
                       list.value<uint8_t>() != 0});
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

}  // namespace tracevic
