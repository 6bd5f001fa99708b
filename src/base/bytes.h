#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

namespace tracevic::inline base {

static_assert(std::endian::native == std::endian::little, "stored records are little-endian");

/// Builds a binary record. Texts and arrays carry a 32-bit count in front.
class ByteWriter {
 public:
  template <class T>
  void value(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&item), sizeof(T));
  }
  void text(std::string_view item) {
    value(static_cast<uint32_t>(item.size()));
    bytes_.append(item);
  }
  template <class T>
  void array(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    value(static_cast<uint32_t>(items.size()));
    if (!items.empty()) bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads what ByteWriter wrote. Reading past the end throws DamagedData.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T value() {
    T item;
    std::memcpy(&item, take(sizeof(T)).data(), sizeof(T));
    return item;
  }
  std::string_view text() { return take(value<uint32_t>()); }
  template <class T>
  std::vector<T> array() {
    const std::string_view raw = take(value<uint32_t>() * sizeof(T));
    std::vector<T> items(raw.size() / sizeof(T));
    if (!raw.empty()) std::memcpy(items.data(), raw.data(), raw.size());
    return items;
  }
  std::string_view take(size_t size) {
    if (size > rest_.size()) throw DamagedData("a record is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  bool done() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

/// One zstd frame with its size and checksum.
std::string compress(std::string_view bytes, int level = 1);
/// Throws DamagedData unless `frame` is exactly what `compress` returned.
std::string decompress(std::string_view frame);

}  // namespace tracevic::inline base
