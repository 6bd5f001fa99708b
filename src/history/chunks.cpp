#include "history/chunks.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/hash.h"

namespace tracevic::history {
namespace {

using Table = IndexFile::Table;

int64_t row_key(uint32_t group, uint32_t number) {
  return static_cast<int64_t>(uint64_t{group} << 32U | number);
}

}  // namespace

std::vector<Chunks::Place> Chunks::locate(std::span<const RecordKey> keys) {
  std::map<uint32_t, std::unordered_multimap<uint64_t, size_t>> groups;
  for (size_t i = 0; i < keys.size(); ++i) groups[keys[i].group].emplace(keys[i].hash, i);
  std::vector<Place> places;
  for (auto& [group, wanted] : groups) {
    for (const auto& [chunk, hashes] : file_.get_range(Table::kContents, row_key(group, 0), row_key(group, ~0U))) {
      ByteReader reader(hashes);
      for (size_t position = 0; !reader.done(); ++position) {
        const auto [first, last] = wanted.equal_range(reader.value<uint64_t>());
        for (auto match = first; match != last; ++match) places.push_back({chunk, position, match->second});
        wanted.erase(first, last);
      }
    }
  }
  return places;
}

std::vector<bool> Chunks::contain(std::span<const RecordKey> keys) {
  std::vector<bool> found(keys.size());
  for (const Place& place : locate(keys)) found[place.key] = true;
  return found;
}

std::shared_ptr<const Chunks::Chunk> Chunks::load(int64_t row) {
  if (std::shared_ptr<const Chunk> chunk = recent_.find(row)) return chunk;
  if (std::optional<std::string> stored = file_.get(Table::kChunks, row))
    return recent_.insert(row, std::make_shared<const Chunk>(Chunk{std::move(*stored)}));
  file_.put(Table::kContents, row, "");  // So that it does not hide the chunk that takes the lost one's place.
  return std::make_shared<const Chunk>();
}

std::vector<std::optional<std::string>> Chunks::find(std::span<const RecordKey> keys) {
  std::vector<std::optional<std::string>> records(keys.size());
  const std::vector<Place> places = locate(keys);
  for (auto next = places.begin(); next != places.end();) {
    const int64_t row = next->chunk;
    const auto end = std::find_if(next, places.end(), [&](const Place& place) { return place.chunk != row; });
    const std::shared_ptr<const Chunk> chunk = load(row);
    ByteReader reader(chunk->stored);
    for (size_t position = 0; next != end && !reader.done(); ++position) {
      const auto hash = reader.value<uint64_t>();
      for (const std::string_view record = reader.text(); next != end && next->position == position; ++next) {
        if (hash == keys[next->key].hash) records[next->key] = record;
      }
    }
    next = end;
  }
  return records;
}

void ChunkWriter::add(const RecordKey& key, std::string_view record) {
  if (file_.path().empty()) return;
  if (key.group != group_ || chunk_.bytes().size() + record.size() > chunk_bytes_) flush();
  group_ = key.group;
  contents_.value(key.hash);
  chunk_.value(key.hash);
  chunk_.text(record);
}

void ChunkWriter::flush() {
  if (contents_.bytes().empty()) return;
  const int64_t row = row_key(group_, static_cast<uint32_t>(hash_text(contents_.bytes())));
  file_.put(Table::kChunks, row, std::exchange(chunk_, {}).bytes());
  file_.put(Table::kContents, row, std::exchange(contents_, {}).bytes());
}

}  // namespace tracevic::history
