#include "model/graph_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.h"

namespace tracevic::model {
namespace {

constexpr std::string_view kMagic = "TVGRAPHS";
constexpr uint32_t kVersion = 2;
constexpr size_t kBlockExamples = 512;
constexpr const char* kHint = "write it again with `tracevic extract`";

}  // namespace

GraphFileWriter::GraphFileWriter(const std::filesystem::path& path, evidence::FeatureNames names)
    : file_(path), names_(std::move(names)), block_(names_) {
  ByteWriter version;
  version.value(kVersion);
  file_.write(kMagic);
  file_.write(version.bytes());
  ByteWriter record;
  for (const auto part : kPartFeatures) {
    record.value(static_cast<uint32_t>((names_.*part).size()));
    for (const std::string& name : names_.*part) record.text(name);
  }
  write_record(record.bytes());
}

void GraphFileWriter::add(const Example& example) {
  check_example(example, names_);
  block_.add(example);
  if (block_.size() == kBlockExamples) write_block();
}

void GraphFileWriter::commit() {
  if (block_.size() > 0) write_block();
  write_record({});
  file_.commit();
}

void GraphFileWriter::write_record(std::string_view bytes) {
  hash_ = hash_mix(hash_, hash_text(bytes));
  ByteWriter record;
  record.text(bytes);
  record.value(hash_);
  file_.write(record.bytes());
}

void GraphFileWriter::write_block() {
  write_record(block_.compressed());
  block_ = GraphBlock(names_);
}

GraphFileReader::GraphFileReader(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  if (!bytes.starts_with(kMagic)) throw DamagedData(fmt::format("{} is not a graph file", path.string()), kHint);
  try {
    ByteReader reader(std::string_view(bytes).substr(kMagic.size()));
    if (const auto version = reader.value<uint32_t>(); version != kVersion) {
      throw Error(fmt::format("{} has format version {}; this program reads {}", path.string(), version, kVersion),
                  kHint);
    }
    read_records(reader);
  } catch (const DamagedData& damage) {
    throw DamagedData(fmt::format("{} is damaged: {}", path.string(), damage.what()), kHint);
  }
}

void GraphFileReader::read_records(ByteReader reader) {
  const auto next_record = [&] {
    const std::string_view record = reader.text();
    hash_ = hash_mix(hash_, hash_text(record));
    if (reader.value<uint64_t>() != hash_) throw DamagedData("a record fails its checksum");
    return record;
  };
  ByteReader header(next_record());
  for (const auto part : kPartFeatures) {
    for (auto count = header.value<uint32_t>(); count > 0; --count) (names_.*part).emplace_back(header.text());
  }
  for (std::string_view block = next_record(); !block.empty(); block = next_record()) blocks_.emplace_back(block);
  if (!reader.done()) throw DamagedData("bytes follow its end");
}

std::optional<Example> GraphFileReader::next() {
  while (pending_.empty()) {
    if (next_block_ == blocks_.size()) return std::nullopt;
    pending_ = GraphBlock::read(blocks_[next_block_++], names_);
    std::reverse(pending_.begin(), pending_.end());
  }
  Example example = std::move(pending_.back());
  pending_.pop_back();
  return example;
}

}  // namespace tracevic::model
