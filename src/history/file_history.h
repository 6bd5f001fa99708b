#pragma once

#include <memory>
#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::history {

constexpr int kNoRevision = -1;
/// Once a file's newest changes add up to this many bytes, its older deltas are left unreadable.
constexpr size_t kMostChangedBytes = 128U << 20U;

/// One state of a file, and the commit that made it.
struct Revision {
  struct Parent {
    int revision;  // kNoRevision where the file was created; the delta then adds all of it.
    DeltaPtr delta;
  };
  enum class Arrival { kInPlace, kRenamed, kCopied };

  git::ObjectId commit;
  git::ObjectId blob;
  int64_t time = 0;
  int path = 0;  // An index into FileHistory::paths.
  bool is_merge = false;
  Arrival arrival = Arrival::kInPlace;
  std::vector<Parent> parents;  // Never empty.

  const Delta& delta() const { return *parents.front().delta; }
  bool creates_file() const { return parents.front().revision == kNoRevision; }
};

/// Every revision that led to a file, through renames, splits and copies, with the deltas between them.
struct FileHistory {
  std::vector<std::string> paths;   // The newest is first.
  std::vector<Revision> revisions;  // Each comes before its parents. Empty if there is no such file.

  const std::string& path_of(int revision) const { return paths[revisions[revision].path]; }
};
using FileHistoryPtr = std::shared_ptr<const FileHistory>;

/// The history of `path` as it is in `commit`.
FileHistoryPtr load_file_history(History& history, const git::ObjectId& commit, std::string_view path);

}  // namespace tracevic::history
