#pragma once

// This folder says what a fix is, whatever form it came in. A Fix is a list of parts, and each part is a set of file
// changes against a base revision, with an optional message. `edits_of` turns that into the old and the new text of
// each file, which is what the later folders read. message.h reads what people wrote about a change, and patch.h tells
// how alike two changes are.
//
//   const Fix fix = fix_of(history, {&commit, 1});
//   for (const Edit& edit : edits_of(history, fix)) show(edit.path, history.delta(edit.key)->hunks());

#include <map>
#include <span>
#include <string>
#include <vector>

#include "history/history.h"

namespace tracevic::change {

/// One commit of a fix, or one patch that is not committed.
struct Part {
  /// Never null. For a patch it has no id, its only parent is the base, and its message and author may be empty.
  git::CommitPtr commit;
  history::ChangesPtr changes;  // Against the base, by path. They may be only some of a commit's.

  bool is_committed() const { return bool(commit->id); }
  /// The revision that it changes; empty for a root commit.
  git::ObjectId base() const { return commit->first_parent(); }
};

/// A line of the first part's base that was at work when the flaw struck, as a stack trace tells.
struct Frame {
  std::string path;
  int line = 0;   // From 0.
  int depth = 0;  // 0 for the innermost of its stack that lies in the project.
};

struct Fix {
  std::vector<Part> parts;  // Never empty.
  std::vector<Frame> frames{};

  const git::Commit& first() const { return *parts.front().commit; }
  std::vector<git::CommitPtr> commits() const;
  bool has_commit(const git::ObjectId& id) const;
};

/// A hash of the changes, their bases and their messages.
uint64_t digest_of(const Fix& fix);

/// The fix that these commits make together. Each is compared with its first parent, and repeats are dropped.
Fix fix_of(history::History& history, std::span<const git::ObjectId> commits);

/// A part that is no commit. `files` maps each path to its new text, or to null if it is deleted. The texts stay in
/// memory: nothing is written to the repository.
Part uncommitted_part(history::History& history, const git::ObjectId& base,
                      const std::map<std::string, git::BlobPtr>& files, std::string message = {});

/// A file that a fix changes, deletes or renames.
struct Edit {
  git::ObjectId base;
  std::string path;  // In the base.
  history::DeltaKey key;
  history::DeltaPtr delta;  // Null until the caller loads it.
};

/// The existing files that a fix changes. Parts that change one file in turn give one edit.
std::vector<Edit> edits_of(history::History& history, const Fix& fix);

/// Files show a flaw best in tier 0 (sources), then in tier 1 (other files), and least in tier 2 (tests).
constexpr int kTiers = 3;
std::vector<Edit> edits_in_tier(const std::vector<Edit>& edits, int tier);

/// The files of a larger change are judged by their names alone.
constexpr size_t kMostComparedFiles = 64;

}  // namespace tracevic::change
