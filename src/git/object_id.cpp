#include "git/object_id.h"

#include "base/error.h"

namespace tracevic::git {
namespace {

constexpr std::string_view kDigits = "0123456789abcdef";

constexpr std::array<int8_t, 256> kDigitValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t value = 0; value < 16; ++value) values[kDigits[value]] = values["0123456789ABCDEF"[value]] = value;
  return values;
}();

}  // namespace

std::optional<ObjectId> ObjectId::parse(std::string_view hex) {
  if (hex.size() != 40 && hex.size() != 64) return std::nullopt;
  std::array<char, 32> raw{};
  for (size_t i = 0; i < hex.size(); i += 2) {
    const int8_t high = kDigitValues[static_cast<uint8_t>(hex[i])];
    const int8_t low = kDigitValues[static_cast<uint8_t>(hex[i + 1])];
    if (high < 0 || low < 0) return std::nullopt;
    raw[i / 2] = static_cast<char>(high * 16 + low);
  }
  return from_raw({raw.data(), hex.size() / 2});
}

ObjectId ObjectId::from_git(std::string_view hex) {
  const std::optional<ObjectId> id = parse(hex);
  if (!id) throw DamagedData("git gave a malformed object id", "run `git fsck` in the repository");
  return *id;
}

ObjectId ObjectId::from_raw(std::string_view raw) {
  ObjectId id;
  if (raw.find_first_not_of('\0') == std::string_view::npos) return id;
  if (raw.size() != 20 && raw.size() != 32) throw DamagedData("an object id has the wrong length");
  raw.copy(id.bytes_.data(), raw.size());
  id.size_ = raw.size();
  return id;
}

std::string ObjectId::hex() const {
  std::string text;
  text.reserve(2 * size_);
  for (const char byte : raw()) {
    text += kDigits[static_cast<uint8_t>(byte) / 16];
    text += kDigits[static_cast<uint8_t>(byte) % 16];
  }
  return text;
}

}  // namespace tracevic::git
