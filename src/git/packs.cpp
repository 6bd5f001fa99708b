#include "git/packs.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <optional>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/text.h"
#include "git/id_table.h"
#include "git/recent_objects.h"
#include "git/repository.h"

namespace tracevic::git {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostPacks = 32;        // Each takes a file descriptor, and is searched for each missing object.
constexpr size_t kMostFolders = 8;       // Of objects. Alternates may name each other.
constexpr size_t kLongestChain = 10000;  // Git makes none longer than 4,095, so this is a loop.
constexpr size_t kShortestRead = 4096;
constexpr size_t kLongestHeader = 48;
constexpr size_t kChecksumSize = 20;
constexpr size_t kSampledObjects = 256;

enum Type { kCommit = 1, kTag = 4, kOffsetDelta = 6, kIdDelta = 7 };

unsigned type_in(uint8_t first_byte) {
  return first_byte >> 4U & 7U;
}

[[noreturn]] void give_up() {
  throw DamagedData("a packed object cannot be read");
}

/// Reads a size that is written seven bits to a byte, lowest first, and adds it to the `shift` bits of `size`.
size_t read_size(ByteReader& reader, size_t size = 0, unsigned shift = 0) {
  for (uint8_t byte = 0x80; (byte & 0x80U) != 0; shift += 7) {
    if (shift > 32) give_up();
    byte = reader.value<uint8_t>();
    size |= size_t{byte & 0x7FU} << shift;
  }
  return size;
}

/// How far before a delta its base stands.
uint64_t read_distance(ByteReader& reader) {
  auto byte = reader.value<uint8_t>();
  uint64_t distance = byte & 0x7FU;
  while ((byte & 0x80U) != 0) {
    byte = reader.value<uint8_t>();
    distance = (distance + 1) << 7U | (byte & 0x7FU);
  }
  return distance;
}

/// What one thread keeps between reads, of any packs.
struct Workspace {
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  RecentObjects recent;
  std::string delta, next_content;
  // The bytes that were read last. A pack is not mapped, because all that was ever read would count as memory in use.
  std::string window;
  uint64_t window_pack = 0, window_start = 0, window_size = 0;
};

Workspace& workspace() {
  thread_local Workspace own;
  if (!own.inflater) throw std::bad_alloc();
  return own;
}

/// The packs' indexes in a folder of objects and in its alternates, with their sizes.
std::vector<std::pair<uintmax_t, fs::path>> list_packs(const fs::path& objects) {
  std::vector<std::pair<uintmax_t, fs::path>> found;
  std::vector<fs::path> folders{objects};
  for (size_t next = 0; next < std::min(folders.size(), kMostFolders); ++next) {
    const fs::path folder = folders[next];
    std::error_code failure;
    for (const fs::directory_entry& file : fs::directory_iterator(folder / "pack", failure)) {
      if (file.path().extension() != ".idx") continue;
      if (const uintmax_t size = file.file_size(failure); !failure) found.emplace_back(size, file.path());
    }
    for (const MappedFile alternates(folder / "info/alternates");
         const std::string_view line : split(alternates.bytes(), '\n')) {
      if (!line.empty() && !line.starts_with('#')) folders.push_back(folder / line);
    }
  }
  return found;
}

}  // namespace

/// One pack, with its table of ids in version 2.
class Packs::Pack {
 public:
  explicit Pack(fs::path table_path) : name_(hash_text(table_path.native())), table_(table_path) {
    constexpr std::string_view kStart("\xfftOc\0\0\0\2", 8);
    if (!table_.bytes().starts_with(kStart) || table_.bytes().size() < kStart.size() + 4 * kFirstBytes) return;
    name_ = hash_mix(name_, hash_text(table_.bytes().substr(table_.bytes().size() - kChecksumSize)));
    counts_ = table_.bytes().substr(kStart.size());
    lists_ = counts_.substr(4 * kFirstBytes);
    data_ = open(table_path.replace_extension(".pack").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (data_ >= 0) size_ = word_at(counts_, kFirstBytes - 1);
  }
  Pack(const Pack&) = delete;
  Pack& operator=(const Pack&) = delete;
  ~Pack() {
    if (data_ >= 0) close(data_);
  }

  /// 0 if the pack lacks the object.
  uint64_t offset_of(std::string_view id) const {
    if (!has_lists(id.size())) return 0;
    const std::optional<size_t> place = find_id(counts_, lists_.substr(0, size_ * id.size()), id);
    return place ? offset_at(*place, id.size()) : 0;
  }

  /// Follows the chain of deltas down to a whole object or a recent one, then applies them.
  PackedObject read(uint64_t offset, size_t id_size) const {
    Workspace& own = workspace();
    std::vector<std::pair<uint64_t, Entry>> deltas;
    PackedObject object;
    std::optional<RecentObjects::Object> base;
    while (!(base = own.recent.find(hash_mix(name_, offset)))) {
      const Entry entry = entry_at(offset, id_size);
      if (entry.type <= kTag) {
        inflate(entry, object.content);
        object.is_commit = entry.type == kCommit;
        base = {object.is_commit, object.content};
        if (!object.is_commit || !deltas.empty()) own.recent.add(hash_mix(name_, offset), *base);
        if (deltas.empty()) return object;
        break;
      }
      if (deltas.size() == kLongestChain) give_up();
      deltas.emplace_back(offset, entry);
      offset = entry.base;
    }
    object.is_commit = base->is_commit;
    if (deltas.empty()) object.content = base->content;
    for (; !deltas.empty(); deltas.pop_back()) {
      inflate(deltas.back().second, own.delta);
      apply_pack_delta(base->content, own.delta, own.next_content);
      object.content.swap(own.next_content);
      base->content = object.content;
      own.recent.add(hash_mix(name_, deltas.back().first), *base);
    }
    // A buffer that was made for something large must not stay with a small object, which may be kept long.
    if (object.content.capacity() > 2 * object.content.size()) object.content.shrink_to_fit();
    return object;
  }

  void add_some_commits(size_t id_size, std::vector<ObjectId>& commits) const {
    for (size_t place = 0; has_lists(id_size) && place < size_; place += 1 + size_ / kSampledObjects) {
      if (type_in(bytes_at(offset_at(place, id_size), 1).front()) == kCommit)
        commits.push_back(ObjectId::from_raw(lists_.substr(place * id_size, id_size)));
    }
  }

 private:
  struct Entry {
    unsigned type;
    size_t size;     // Once inflated.
    uint64_t start;  // Of the compressed bytes.
    uint64_t base;   // Of a delta.
  };

  bool has_lists(size_t id_size) const { return size_ > 0 && lists_.size() >= size_ * (id_size + 8); }

  uint64_t offset_at(size_t place, size_t id_size) const {
    const std::string_view offsets = lists_.substr(size_ * (id_size + 4));
    const uint32_t offset = word_at(offsets, place);
    // An offset past 2 GiB stands in a second list.
    constexpr uint32_t kWide = 1U << 31U;
    if (offset < kWide) return offset;
    const size_t word = size_ + 2 * size_t{offset - kWide};
    return 4 * (word + 2) > offsets.size() ? 0 : uint64_t{word_at(offsets, word)} << 32U | word_at(offsets, word + 1);
  }

  /// At least `size` bytes from `offset`, unless the file ends first. The view lasts until this thread's next call.
  std::string_view bytes_at(uint64_t offset, size_t size) const {
    Workspace& own = workspace();
    if (own.window_pack != name_ || offset < own.window_start || offset + size > own.window_start + own.window_size) {
      own.window_pack = name_;
      own.window_start = offset - offset % kShortestRead;
      const size_t wanted = std::max(kShortestRead, offset + size - own.window_start);
      if (own.window.size() < wanted) own.window.resize(wanted);
      own.window_size =
          std::max<ssize_t>(0, pread(data_, own.window.data(), wanted, static_cast<off_t>(own.window_start)));
    }
    if (offset - own.window_start >= own.window_size) give_up();
    return std::string_view(own.window.data(), own.window_size).substr(offset - own.window_start);
  }

  Entry entry_at(uint64_t offset, size_t id_size) const {
    const std::string_view header = bytes_at(offset, kLongestHeader);
    ByteReader reader(header);
    const auto first = reader.value<uint8_t>();
    Entry entry{.type = type_in(first), .size = first & 0xFU};
    if ((first & 0x80U) != 0) entry.size = read_size(reader, entry.size, 4);
    if (entry.type == kOffsetDelta) {
      entry.base = offset - std::min(offset, read_distance(reader));
    } else if (entry.type == kIdDelta) {
      entry.base = offset_of(reader.take(id_size));
    }
    if (entry.type < kCommit || (entry.type > kTag && entry.base == 0) || entry.size > kLargestFile) give_up();
    entry.start = offset + (reader.take(0).data() - header.data());
    return entry;
  }

  void inflate(const Entry& entry, std::string& content) const {
    // The compressed size is not stored. Compression never adds more than this.
    const std::string_view stored = bytes_at(entry.start, entry.size + entry.size / 64 + 64);
    content.resize(entry.size);
    if (libdeflate_zlib_decompress(workspace().inflater.get(), stored.data(), stored.size(), content.data(),
                                   content.size(), nullptr) != LIBDEFLATE_SUCCESS)
      give_up();
  }

  uint64_t name_;  // Tells it from all other packs.
  MappedFile table_;
  std::string_view counts_;
  std::string_view lists_;  // Of all the ids, then of their checksums, then of their offsets.
  size_t size_ = 0;
  int data_ = -1;
};

Packs::Packs(const fs::path& objects_folder) {
  std::vector<std::pair<uintmax_t, fs::path>> found = list_packs(objects_folder);
  std::ranges::sort(found, std::greater());
  found.resize(std::min(found.size(), kMostPacks));
  for (const auto& [size, path] : found) packs_.push_back(std::make_unique<const Pack>(path));
}

Packs::~Packs() = default;

bool Packs::contains(const ObjectId& id) const {
  return std::ranges::any_of(packs_, [&](const auto& pack) { return pack->offset_of(id.raw()) != 0; });
}

PackedObjectPtr Packs::read(const ObjectId& id) const {
  try {
    for (const std::unique_ptr<const Pack>& pack : packs_) {
      if (const uint64_t offset = pack->offset_of(id.raw()))
        return std::make_shared<const PackedObject>(pack->read(offset, id.raw().size()));
    }
  } catch (const DamagedData&) {
    return nullptr;
  }
  return nullptr;
}

std::vector<ObjectId> Packs::some_commits(size_t id_size) const {
  std::vector<ObjectId> commits;
  try {
    if (!packs_.empty()) packs_.front()->add_some_commits(id_size, commits);
  } catch (const DamagedData&) {
    return {};
  }
  return commits;
}

void apply_pack_delta(std::string_view base, std::string_view delta, std::string& result) {
  ByteReader reader(delta);
  if (read_size(reader) != base.size()) give_up();
  const size_t size = read_size(reader);
  if (size > kLargestFile) give_up();
  result.clear();
  result.reserve(size);
  while (!reader.done()) {
    // A step below 128 inserts that many bytes. Any other copies from the base, and its bits say which bytes of the
    // start and of the length follow.
    const auto step = reader.value<uint8_t>();
    std::string_view piece;
    if (step < 0x80U) {
      piece = reader.take(step);
    } else {
      uint64_t fields = 0;
      for (unsigned bit = 0; bit < 7; ++bit) {
        if ((step >> bit & 1U) != 0) fields |= uint64_t{reader.value<uint8_t>()} << (8 * bit);
      }
      const size_t start = std::min<size_t>(fields & 0xFFFFFFFFU, base.size());
      piece = ByteReader(base.substr(start)).take(fields >> 32U == 0 ? 0x10000 : fields >> 32U);
    }
    if (piece.empty() || piece.size() > size - result.size()) give_up();
    result += piece;
  }
  if (result.size() != size) give_up();
}

}  // namespace tracevic::git
