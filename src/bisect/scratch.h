#pragma once

#include <cstdio>
#include <map>

#include "base/command.h"
#include "bisect/search.h"
#include "change/fix.h"

namespace tracevic::bisect {

/// Removes the variables by which git, in a hook, would be sent to the user's repository.
void forget_repository(Program& program);

/// A folder in which revisions are checked out one after another, so that a build redoes only what changed. It holds:
///
///   tree/          The files. It is a repository of its own, which borrows the user's objects and only reads them.
///   results-KEY    A line for each run of one command: the commit, and "good", "bad" or "untestable".
///   tracevic.lock  Held by the process at work. It also marks the folder as ours to overwrite.
class Scratch {
 public:
  /// Throws Error if the folder is in use, or holds anything that tracevic did not put there.
  Scratch(history::History& history, const std::filesystem::path& folder, const git::ObjectId& any_commit,
          const std::string& key);

  std::filesystem::path tree() const { return folder_ / "tree"; }
  /// Files that git does not track, such as a build's, stay.
  void check_out(const git::ObjectId& commit);
  /// A revision with the parts of a fix that are no commits on top.
  void check_out(const git::ObjectId& commit, const change::Fix& fix);

  /// What was recorded under this key before.
  const std::map<std::string, Result>& results() const { return results_; }
  void record(const std::string& name, Result result);
  /// Forgets the results, since the search is over.
  void finish(bool keeps_folder);

 private:
  std::string git(std::vector<std::string> arguments, std::string input = {}, bool on_spare_index = false) const;
  void fetch_files_of(const git::ObjectId& commit);

  history::History& history_;
  std::filesystem::path folder_, results_path_;
  std::unique_ptr<FILE, int (*)(FILE*)> lock_;
  std::map<std::string, Result> results_;
  bool is_partial_ = false;
};

constexpr std::array<std::string_view, 3> kResultNames{"good", "bad", "untestable"};

}  // namespace tracevic::bisect
