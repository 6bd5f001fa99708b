#pragma once

// What a pack's index and a commit-graph have in common: a file that is read in place, with numbers that have their
// highest byte first, and a sorted list of ids behind a count for each first byte.

#include <endian.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "git/object_id.h"

namespace tracevic::git {

/// A whole file, mapped into memory. It has no bytes if it cannot be.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<const char> start_;
  size_t size_ = 0;
};

/// The 32-bit number with this index. Throws DamagedData if the bytes end first.
inline uint32_t word_at(std::string_view bytes, size_t index) {
  ByteReader reader(bytes);
  reader.take(4 * index);
  return be32toh(reader.value<uint32_t>());
}

constexpr size_t kFirstBytes = 256;

/// The place of `id` among `ids`. `counts` says how many ids start with each first byte or a lower one.
std::optional<size_t> find_id(std::string_view counts, std::string_view ids, std::string_view id);

}  // namespace tracevic::git
