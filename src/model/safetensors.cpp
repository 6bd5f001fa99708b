#include "model/safetensors.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/bytes.h"

namespace tracevic::model {
namespace {

using Json = nlohmann::json;
constexpr const char* kMetadata = "__metadata__";

Matrix read_tensor(const std::string& name, const Json& entry, std::string_view data,
                   const std::shared_ptr<const void>& owner) {
  const Json& shape = entry.at("shape");
  const int rows = shape.size() == 2 ? shape.at(0).get<int>() : 1;
  const int columns = shape.back();
  const size_t first = entry.at("data_offsets").at(0);
  const size_t last = entry.at("data_offsets").at(1);
  if (last > data.size()) throw DamagedData("it is cut short");
  if (rows < 0 || columns < 0 || first > last || last - first != sizeof(float) * rows * columns) {
    throw DamagedData(fmt::format("the size of '{}' contradicts its shape", name));
  }
  const char* values = data.data() + first;
  if (reinterpret_cast<uintptr_t>(values) % alignof(float) == 0) {
    return {rows, columns, reinterpret_cast<const float*>(values), owner};
  }
  Matrix copy(rows, columns);
  std::memcpy(copy.row(0), values, copy.bytes());
  return copy;
}

}  // namespace

Safetensors Safetensors::parse(std::string_view bytes, const std::shared_ptr<const void>& owner) {
  ByteReader reader(bytes);
  if (bytes.size() <= sizeof(uint64_t) || bytes[sizeof(uint64_t)] != '{') throw DamagedData("it is not safetensors");
  const std::string_view header = reader.take(reader.value<uint64_t>());
  const std::string_view data = bytes.substr(sizeof(uint64_t) + header.size());
  Safetensors file;
  try {
    const Json entries = Json::parse(header);
    for (const auto& [name, entry] : entries.get_ref<const Json::object_t&>()) {
      if (name == kMetadata) {
        entry.get_to(file.metadata);
      } else if (const size_t rank = entry.at("shape").size(); entry.at("dtype") == "F32" && rank >= 1 && rank <= 2) {
        file.tensors.emplace(name, read_tensor(name, entry, data, owner));
      }
    }
  } catch (const Json::exception&) {
    throw DamagedData("its header is malformed");
  }
  return file;
}

std::string Safetensors::serialize() const {
  const std::map<std::string, Matrix> sorted(tensors.begin(), tensors.end());
  Json entries = {{kMetadata, metadata}};
  size_t offset = 0;
  for (const auto& [name, tensor] : sorted) {
    entries[name] = {{"dtype", "F32"},
                     {"shape", {tensor.rows(), tensor.columns()}},
                     {"data_offsets", {offset, offset + tensor.bytes()}}};
    offset += tensor.bytes();
  }
  std::string header = entries.dump();
  while ((sizeof(uint64_t) + header.size()) % Matrix::kAlignment != 0) header += ' ';

  ByteWriter size;
  size.value<uint64_t>(header.size());
  std::string bytes = size.bytes() + header;
  bytes.reserve(bytes.size() + offset);
  for (const auto& [name, tensor] : sorted) bytes.append(reinterpret_cast<const char*>(tensor.row(0)), tensor.bytes());
  return bytes;
}

}  // namespace tracevic::model
