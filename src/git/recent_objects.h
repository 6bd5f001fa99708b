#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace tracevic::git {

/// Remembers the objects that one thread unpacked last. Revisions of a file or folder are packed as chains of deltas,
/// so these are the bases of the objects that it needs next. A walk passes a hundred thousand through here, so they are
/// written one after another around a ring, and nothing is allocated for any of them.
class RecentObjects {
 public:
  struct Object {
    bool is_commit;
    std::string_view content;  // It lasts until the next `add`.
  };

  std::optional<Object> find(uint64_t key) const;
  /// The content must not lie in the ring.
  void add(uint64_t key, const Object& object);

 private:
  struct Slot {
    uint64_t key = 0;
    uint64_t start = 0;  // It counts on past the ring's end.
    uint32_t size = 0;
    bool is_commit = false;
  };

  void resize(size_t capacity);

  std::unique_ptr<char[]> ring_;
  size_t capacity_ = 0;
  uint64_t end_ = 0;
  std::vector<Slot> slots_;  // Each key has one place, which it takes from any other.
};

}  // namespace tracevic::git
