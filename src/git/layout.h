#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/file.h"
#include "git/object_id.h"
#include "git/process.h"

namespace tracevic::git {

/// One line of git's configuration.
struct Setting {
  std::string key;  // With its section and its name in lower case.
  std::string value;
  bool is_own = false;  // From the repository's own files, which whoever handed it over may have written.
};

/// Where a repository is, and what kind of clone.
struct Layout {
  /// Of the repository that holds `path`, as for Repository. Throws if there is none, or if git is missing or too old.
  static Layout discover(const std::filesystem::path& path);

  /// `arguments` behind the options that point git at this repository and keep it from running configured programs.
  Command command(std::vector<std::string> arguments) const;
  /// The top folder of the checked-out files; empty for a bare repository.
  std::filesystem::path work_tree() const;

  std::filesystem::path opened_at;
  std::filesystem::path git_dir;
  std::filesystem::path common_dir;
  std::vector<Setting> settings;
  std::unordered_set<ObjectId> cut_off;
  std::unordered_map<ObjectId, std::vector<ObjectId>> grafts;  // The parents that git shows in place of the stored.
  std::unordered_set<ObjectId> replaced;                       // The objects that have a replace ref.
  uint64_t fingerprint = 0;                                    // Of the cut, the grafts and the replace refs.
  std::vector<std::string> promisors;  // The remotes that a partial clone gets its missing objects from.
  std::string tree_filter;             // Such as "tree:0", if it was cloned without some trees.
};

/// Runs the commands that git lets a configuration attach programs to, such as a fetch or a look at the work tree. They
/// see the user's settings, but of the repository's own only those that are known to be plain data.
class GuardedGit {
 public:
  explicit GuardedGit(const Layout& layout);

  std::string run(std::vector<std::string> arguments, std::string_view input = {}) const;

 private:
  const Layout& layout_;
  TemporaryFolder common_dir_;  // Stands in for the repository's, and holds the settings that are kept.
  std::filesystem::path objects_, top_;
};

/// `git -C path ARGUMENTS`, where no variable such as GIT_DIR can lead git elsewhere. With an empty path they can.
Command command_at(const std::filesystem::path& path, std::vector<std::string> arguments);

/// Whether git takes the value of a setting or a variable for true.
bool is_git_true(std::string_view value);

}  // namespace tracevic::git
