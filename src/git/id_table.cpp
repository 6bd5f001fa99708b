#include "git/id_table.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace tracevic::git {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return;
  const auto size = static_cast<size_t>(std::max<off_t>(0, lseek(descriptor, 0, SEEK_END)));
  void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (mapped == MAP_FAILED) return;
  start_.reset(static_cast<char*>(mapped), [size](char* start) { munmap(start, size); });
  size_ = size;
}

std::optional<size_t> find_id(std::string_view counts, std::string_view ids, std::string_view id) {
  if (id.empty()) return std::nullopt;
  const auto first_byte = static_cast<uint8_t>(id.front());
  size_t low = first_byte == 0 ? 0 : word_at(counts, first_byte - 1);
  size_t high = std::min<size_t>(word_at(counts, first_byte), ids.size() / id.size());
  // Ids are spread evenly, so their next bytes tell about where one stands. That touches far less memory than halving,
  // which takes over if a few guesses fail.
  constexpr int kGuesses = 6;
  const uint64_t wanted = word_at(id.substr(1), 0);
  uint64_t least = 0;
  uint64_t most = UINT32_MAX;
  for (int tries = 0; low < high; ++tries) {
    const bool guesses = tries < kGuesses && least <= wanted && wanted <= most;
    const size_t place = low + (guesses ? (high - low) * (wanted - least) / (most - least + 1) : (high - low) / 2);
    const std::string_view found = ids.substr(place * id.size(), id.size());
    const int order = found.compare(id);
    if (order == 0) return place;
    if (order < 0) {
      low = place + 1;
      least = word_at(found.substr(1), 0);
    } else {
      high = place;
      most = word_at(found.substr(1), 0);
    }
  }
  return std::nullopt;
}

}  // namespace tracevic::git
