#pragma once

#include <map>
#include <string>
#include <vector>

#include "history/ancestry.h"
#include "history/path_record.h"

namespace tracevic::history {

/// Looks up the content of a few paths in any commit of any tag or branch.
class PathAtlas {
 public:
  /// A change to one path by a commit that is no merge.
  struct Edit {
    CommitNumber commit;
    DeltaKey key;
  };

  PathAtlas(History& history, const Ancestry& ancestry) : history_(history), ancestry_(ancestry) {}

  /// Looks up those of `paths` that are new.
  void add(const std::vector<std::string>& paths);

  /// In these, `path` must have been added. The id is empty if the commit has no such file.
  git::ObjectId blob(CommitNumber commit, const std::string& path) const;
  /// Oldest first.
  std::vector<Edit> edits(const std::string& path) const;
  /// The names that the file was given, by any of `renamers`.
  std::vector<std::string> next_names(const std::string& path, const BitSet& renamers) const;

 private:
  struct Entry {
    Entry(const CommitGraph& graph, PathRecord stored) : record(std::move(stored)), timeline(graph, record) {}

    PathRecord record;
    PathTimeline timeline;
  };

  History& history_;
  const Ancestry& ancestry_;
  std::map<std::string, Entry> entries_;
};

}  // namespace tracevic::history
