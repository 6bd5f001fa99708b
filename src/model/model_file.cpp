#include "model/model_file.h"

#include <fmt/core.h>

#include <charconv>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "model/parts.h"
#include "model/safetensors.h"

namespace tracevic::model {
namespace {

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
