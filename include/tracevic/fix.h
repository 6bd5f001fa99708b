#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tracevic {
inline namespace v1 {

/// How the entries of `Query::fix` are read. Each is a revision, a range A..B, a link to a commit, or the name of a
/// patch file or of an OSV or CVE record. docs/fixes.md has the rules.
struct FixOptions {
  bool is_staged = false;              // The fix is what git's index holds, and `Query::fix` is empty.
  bool is_worktree = false;            // The same for the tracked files as they are on disk.
  std::string base{};                  // What those, and a patch, are a change to. If empty, HEAD.
  std::vector<std::string> paths{};    // Globs. If there are any, only the files that match one are part of the fix.
  std::filesystem::path advisories{};  // A folder of records, in which an entry may be an advisory's id.
  std::optional<std::string> input{};  // The text of the entry "-". The library never reads standard input itself.
  bool only_commits = false;           // For entries from others: each is a revision or a link, and no file is read.
};

}  // namespace v1
}  // namespace tracevic
