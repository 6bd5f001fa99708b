#include "model/model_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

#include "base/bytes.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "model/example.h"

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

constexpr int kVersion = 1;
constexpr const char* kFormat = "tracevic-model";
constexpr std::string_view kChecksumKey = R"("checksum":")";
constexpr size_t kChecksumDigits = 16;

size_t checksum_place(std::string_view bytes) {
  const size_t key = bytes.find(kChecksumKey);
  if (key == std::string_view::npos || bytes.size() - key < kChecksumKey.size() + kChecksumDigits) {
    throw DamagedData("it has no checksum");
  }
  return key + kChecksumKey.size();
}

/// Of every byte but the checksum's own digits.
std::string checksum_of(std::string_view bytes) {
  const size_t place = checksum_place(bytes);
  return fmt::format("{:016x}",
                     hash_mix(hash_text(bytes.substr(0, place)), hash_text(bytes.substr(place + kChecksumDigits))));
}

/// The metadata entries that are JSON objects.
std::map<std::string, Fields> sections(ModelFile& file) {
  Fields names;
  for (const Part part : kParts) names.push_back({kPartNames[part], &(file.names.*kPartFeatures[part])});
  return {{"config", file.config.stored_fields()},
          {"features", names},
          {"calibration.vulnerability", file.calibrations[0].fields()},
          {"calibration.bug", file.calibrations[1].fields()}};
}

constexpr std::pair<const char*, std::string ModelFile::*> kTexts[] = {{"vocabulary", &ModelFile::vocabulary},
                                                                       {"merges", &ModelFile::merges},
                                                                       {"training", &ModelFile::training},
                                                                       {"checksum", &ModelFile::checksum}};

void check_version(const std::string& text, std::string_view source) {
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version <= kVersion) return;
  throw Error(fmt::format("{} has format version {}; this program reads up to {}", source, version, kVersion),
              "upgrade tracevic, or train the model again with this release");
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

ModelFile ModelFile::parse(std::string_view bytes, const std::shared_ptr<const void>& owner, std::string_view source) {
  try {
    Safetensors stored = Safetensors::parse(bytes, owner);
    if (stored.metadata["format"] != kFormat) throw DamagedData("it is not a tracevic model");
    check_version(stored.metadata["version"], source);
    if (stored.metadata["checksum"] != checksum_of(bytes)) throw DamagedData("it fails its checksum");

    ModelFile file;
    file.config.commits.table_bins = 0;  // A model that does not state an optional layer has none.
    for (const auto& [key, fields] : sections(file)) fields_from_json(fields, stored.metadata[key]);
    for (const auto& [key, text] : kTexts) file.*text = std::move(stored.metadata[key]);
    file.config.check();
    for (const Calibration& calibration : file.calibrations) calibration.check(file.names);
    file.weights = std::move(stored.tensors);
    return file;
  } catch (const DamagedData& damage) {
    refuse_model(source, damage);
  } catch (const Misuse& setting) {
    refuse_model(source, setting);
  }
}

ModelFile ModelFile::load(const std::filesystem::path& path) {
  const auto bytes = std::make_shared<const std::string>(read_file(path));
  return parse(*bytes, bytes, path.string());
}

std::string ModelFile::serialize() const {
  ModelFile copy = *this;
  copy.checksum.assign(kChecksumDigits, '0');
  Safetensors stored{{{"format", kFormat}, {"version", std::to_string(kVersion)}}, weights};
  for (const auto& [key, fields] : sections(copy)) stored.metadata[key] = fields_to_json(fields);
  for (const auto& [key, text] : kTexts) stored.metadata[key] = copy.*text;
  std::string bytes = stored.serialize();
  bytes.replace(checksum_place(bytes), kChecksumDigits, checksum_of(bytes));
  return bytes;
}

void refuse_model(std::string_view source, const std::exception& cause) {
  throw DamagedData(fmt::format("cannot use {}: {}", source, cause.what()),
                    "copy the file again, or write a new one with `tracevic-train fit`");
}

}  // namespace tracevic::model
