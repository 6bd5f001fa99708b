#include "git/commit_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

namespace tracevic::git {
namespace {

constexpr uint32_t kNoParent = 0x70000000;
constexpr uint32_t kMarked = 1U << 31U;  // On a second parent: there are more. In their list: this is the last.
constexpr size_t kBytesAfterTree = 16;

}  // namespace

CommitTable::CommitTable(const std::filesystem::path& objects_folder) {
  const std::filesystem::path single = objects_folder / "info/commit-graph";
  const std::filesystem::path split_folder = objects_folder / "info/commit-graphs";
  try {
    std::error_code unreadable;
    if (is_regular_file(single, unreadable)) {
      add_layer(single);
    } else if (const auto chain = split_folder / "commit-graph-chain"; is_regular_file(chain, unreadable)) {
      for (const std::string names = read_file(chain); const std::string_view name : split(names, '\n'))
        add_layer(split_folder / fmt::format("graph-{}.graph", name));
    }
  } catch (const Error&) {
    layers_.clear();
  }
}

void CommitTable::add_layer(const std::filesystem::path& path) {
  Layer layer{MappedFile(path)};
  const std::string_view bytes = layer.file.bytes();
  ByteReader reader(bytes);
  if (reader.take(5) != "CGPH\1") throw DamagedData("a commit-graph has an unknown version");
  layer.id_size = reader.value<uint8_t>() == 1 ? 20 : 32;
  const auto chunks = reader.value<uint8_t>();
  if (reader.value<uint8_t>() != layers_.size()) throw DamagedData("a commit-graph is out of its place");
  for (size_t i = 0; i < chunks; ++i) {
    const std::string_view name = reader.take(4);
    const std::string_view rest = bytes.substr(std::min<size_t>(be64toh(reader.value<uint64_t>()), bytes.size()));
    if (name == "OIDF") layer.counts = rest;
    if (name == "OIDL") layer.ids = rest;
    if (name == "CDAT") layer.commits = rest;
    if (name == "EDGE") layer.more_parents = rest;
  }
  layer.ids = ByteReader(layer.ids).take(word_at(layer.counts, kFirstBytes - 1) * layer.id_size);
  layers_.push_back(std::move(layer));
}

std::optional<CommitLinks> CommitTable::find(const ObjectId& id) const {
  try {
    for (const Layer& layer : layers_) {
      if (layer.id_size != id.raw().size()) break;
      if (const std::optional<size_t> place = find_id(layer.counts, layer.ids, id.raw())) return read(layer, *place);
    }
  } catch (const DamagedData&) {
    return std::nullopt;
  }
  return std::nullopt;
}

CommitLinks CommitTable::read(const Layer& layer, size_t place) const {
  ByteReader reader(layer.commits);
  reader.take(place * (layer.id_size + kBytesAfterTree));
  CommitLinks links{ObjectId::from_raw(reader.take(layer.id_size))};
  const std::string_view words = reader.take(kBytesAfterTree);
  if (word_at(words, 0) != kNoParent) links.parents.push_back(id_at(word_at(words, 0)));
  if (const uint32_t second = word_at(words, 1); second >= kMarked) {
    for (uint32_t next = second - kMarked, parent = 0; parent < kMarked; ++next) {
      parent = word_at(layer.more_parents, next);
      links.parents.push_back(id_at(parent % kMarked));
    }
  } else if (second != kNoParent) {
    links.parents.push_back(id_at(second));
  }
  // Git lists an odd time as 0 or cuts it to 34 bits. The commit itself then has the last word.
  links.time = word_at(words, 3);
  if (links.time == 0 || word_at(words, 2) % 4 != 0) throw DamagedData("a commit-graph has an odd time");
  return links;
}

ObjectId CommitTable::id_at(size_t number) const {
  size_t start = number * layers_.front().id_size;
  for (const Layer& layer : layers_) {
    if (start < layer.ids.size()) return ObjectId::from_raw(layer.ids.substr(start, layer.id_size));
    start -= layer.ids.size();
  }
  throw DamagedData("a commit-graph names a parent that it lacks");
}

}  // namespace tracevic::git
