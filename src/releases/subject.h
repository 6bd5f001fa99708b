#pragma once

#include <string>
#include <vector>

#include "history/path_atlas.h"
#include "history/tracer.h"

namespace tracevic::releases {

/// A commit whose change is looked for on other branches: a part of the fix, or an inducing commit.
struct Subject {
  struct File {
    git::Change change;
    std::vector<std::string> paths;  // Where other revisions may keep this code, likeliest first.
    std::vector<int> focus;          // The lines that matter, as the commit left them; if none, all that it changed.
  };

  git::CommitPtr commit;
  std::vector<File> files;  // Only the few that tell most.

  /// Whether a commit of this time may be its copy, or the one that it copies.
  bool may_be_copied_at(int64_t time) const;
  /// The paths of all its files, each once.
  std::vector<std::string> paths() const;
};

/// The bytes of the file that a change leaves, or else of the one that it deletes.
size_t size_of(git::Repository& repository, const git::Change& change);

/// Follows the lines at a fix back through history, which tells their older paths and which lines of an inducing commit
/// are the flawed ones.
class Lineage {
 public:
  Lineage(history::History& history, const history::Ancestry& ancestry, history::PathAtlas& atlas,
          const std::vector<git::CommitPtr>& fix);

  const std::vector<Subject>& fix() const { return fix_; }
  /// A merge gives way to the commit in it that wrote the lines at the fix, if one did.
  Subject inducing(const git::CommitPtr& named);

 private:
  git::CommitPtr writer_within(const git::CommitPtr& commit);
  void trace(const git::Commit& part, Subject::File& file);
  void add_older_paths(const git::ObjectId& commit, Subject::File& file);

  history::History& history_;
  const history::Ancestry& ancestry_;
  history::Tracer tracer_;
  std::vector<Subject> fix_;
  std::vector<history::LinePlace> writes_;  // Each step that changed the tokens of a traced line.
};

}  // namespace tracevic::releases
