#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tracevic::git {

/// The SHA-1 or SHA-256 name of a git object. The default value, and git's all-zero id, name no object.
class ObjectId {
 public:
  /// Accepts 40 or 64 hexadecimal digits.
  static std::optional<ObjectId> parse(std::string_view hex);
  /// For ids that git itself wrote; throws DamagedData on anything else.
  static ObjectId from_git(std::string_view hex);
  static ObjectId from_raw(std::string_view raw);

  std::string hex() const;
  /// The 12 digits that a Fixes: trailer uses.
  std::string short_hex() const { return hex().substr(0, 12); }
  std::string_view raw() const { return {bytes_.data(), size_}; }
  uint64_t hash() const {
    uint64_t first = 0;
    std::memcpy(&first, bytes_.data(), sizeof first);
    return first;
  }

  explicit operator bool() const { return size_ != 0; }
  bool operator==(const ObjectId& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
  bool operator<(const ObjectId& other) const { return raw() < other.raw(); }

 private:
  std::array<char, 32> bytes_{};
  uint8_t size_ = 0;
};

}  // namespace tracevic::git

template <>
struct std::hash<tracevic::git::ObjectId> {
  size_t operator()(const tracevic::git::ObjectId& id) const noexcept { return id.hash(); }
};
