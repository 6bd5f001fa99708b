#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "git/object_id.h"

namespace tracevic {

/// Paths and their new contents; nullopt deletes the file.
using Files = std::map<std::string, std::optional<std::string>>;

/// A real git repository, written commit by commit on a fixed clock. It starts on the branch `main`, and its work tree
/// stays empty.
class ScriptedRepository {
 public:
  /// `init_options` go to `git init`.
  explicit ScriptedRepository(const std::vector<std::string>& init_options = {});

  /// Commits on the current branch, `days_between_commits` after the last commit.
  git::ObjectId commit(const std::string& message, const Files& files);
  /// Commits a merge of `others` whose tree is the current branch's with `files` changed.
  git::ObjectId merge(const std::string& message, const std::vector<git::ObjectId>& others, const Files& files);
  /// Makes `name` the current branch, at `start`; an empty id starts a history of its own.
  void branch(const std::string& name, const git::ObjectId& start);
  void switch_to(const std::string& name) { branch_ = name; }
  void tag(const std::string& name, const git::ObjectId& target) const { git({"tag", name, target.hex()}); }
  git::ObjectId head() const;

  /// Runs git here and returns its output.
  std::string git(std::vector<std::string> arguments, const std::string& input = {}) const;
  const std::filesystem::path& path() const { return folder_.path(); }

  std::string author = "Author <author@example.org>";
  int days_between_commits = 60;

 private:
  TemporaryFolder folder_;
  std::string branch_ = "main";
  std::map<std::string, git::ObjectId> heads_;
  int64_t clock_ = 1'400'000'000;
};

/// `text` with its first `from` replaced. Throws if there is none.
std::string replaced(std::string text, const std::string& from, const std::string& to);

inline void PrintTo(const git::ObjectId& id, std::ostream* out) {
  *out << id.short_hex();
}

}  // namespace tracevic
