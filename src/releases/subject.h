#pragma once

#include <string>
#include <vector>

#include "history/tracer.h"
#include "releases/path_atlas.h"

namespace tracevic {

/// A commit whose change is looked for on other branches: a part of the fix, or an inducing commit.
struct Subject {
  struct File {
    Change change;
    std::vector<std::string> paths;  // Where other revisions may keep this code, likeliest first.
    std::vector<int> focus;          // The lines that matter, as the commit left them; if none, all that it changed.
  };

  CommitPtr commit;
  std::vector<File> files;  // Only the few that tell most.

  /// Whether a commit of this time may be its copy, or the one that it copies.
  bool may_be_copied_at(int64_t time) const;
  /// The paths of all its files, each once.
  std::vector<std::string> paths() const;
};

/// The bytes of the file that a change leaves, or else of the one that it deletes.
size_t size_of(Repository& repository, const Change& change);

/// Follows the lines at a fix back through history, which tells their older paths and which lines of an inducing commit
/// are the flawed ones.
class Lineage {
 public:
  Lineage(History& history, const Ancestry& ancestry, PathAtlas& atlas, const std::vector<CommitPtr>& fix);

  const std::vector<Subject>& fix() const { return fix_; }
  /// A merge gives way to the commit in it that wrote the lines at the fix, if one did.
  Subject inducing(const CommitPtr& named);

 private:
  CommitPtr writer_within(const CommitPtr& commit);
  void trace(const Commit& part, Subject::File& file);
  void add_older_paths(const ObjectId& commit, Subject::File& file);

  History& history_;
  const Ancestry& ancestry_;
  Tracer tracer_;
  std::vector<Subject> fix_;
  std::vector<LinePlace> writes_;  // Each step that changed the tokens of a traced line.
};

}  // namespace tracevic
