#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "releases/ancestry.h"

namespace tracevic {

/// What a few paths hold on every tag and branch, and the commits on any of them that changed those paths.
class PathAtlas {
 public:
  /// A change to one path by a commit that is no merge.
  struct Edit {
    ObjectId commit;
    DeltaKey key;
  };

  PathAtlas(History& history, const Ancestry& ancestry);

  /// Looks up those of `paths` that are new, at all refs in one pass.
  void add(const std::vector<std::string>& paths);

  /// `path` must have been added. The id is empty if the commit has no such file.
  ObjectId blob(CommitNumber commit, const std::string& path) const;
  const std::vector<Edit>& edits(const std::string& path);

 private:
  struct Entry {
    std::vector<ObjectId> blobs;  // For each of `tips_`.
    std::optional<std::vector<Edit>> edits;
  };

  std::vector<Edit> find_edits(const std::string& path) const;

  History& history_;
  const Ancestry& ancestry_;
  std::vector<CommitNumber> tips_;                   // Distinct, in version order, so that neighbours are alike.
  std::unordered_map<CommitNumber, size_t> places_;  // In `tips_`.
  std::map<std::string, Entry> entries_;
};

}  // namespace tracevic
