#pragma once

// Reads objects straight from git's pack files, which is several times as fast as asking a git process for each.
// `man gitformat-pack` gives the bytes. This is only a short cut: whatever it cannot read, for any reason, is left to
// git, which then finds it elsewhere or says what is wrong.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "git/object_id.h"

namespace tracevic::git {

struct PackedObject {
  bool is_commit = false;
  std::string content;
};
using PackedObjectPtr = std::shared_ptr<const PackedObject>;

/// The largest packs of a repository and of its alternates, as they were when opened. Any thread may use it.
class Packs {
 public:
  explicit Packs(const std::filesystem::path& objects_folder);
  ~Packs();

  bool contains(const ObjectId& id) const;
  /// Null if the object is in none of them, is damaged, or is larger than kLargestFile.
  PackedObjectPtr read(const ObjectId& id) const;
  /// A few commits of the largest pack, picked at random but always the same.
  std::vector<ObjectId> some_commits(size_t id_size) const;

 private:
  class Pack;
  std::vector<std::unique_ptr<const Pack>> packs_;
};

/// Makes `result` what one of a pack's deltas makes of `base`. Throws DamagedData if it does not fit.
void apply_pack_delta(std::string_view base, std::string_view delta, std::string& result);

}  // namespace tracevic::git
