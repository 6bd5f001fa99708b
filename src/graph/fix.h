#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graph/message.h"
#include "graph/source_file.h"
#include "history/file_history.h"

namespace tracevic {

/// A file as it was just before the fix: one that the fix changes, or one related to those.
struct FixFile {
  FixFile(SourceFile file, DeltaPtr change) : source(std::move(file)), lines(source.text()), delta(std::move(change)) {}

  SourceFile source;
  Lines lines;
  DeltaPtr delta;  // Null for a related file.
  const FileHistory* history = nullptr;
};

/// The commits of one fix, and the files whose history can tell where the flaw came from.
struct Fix {
  static constexpr size_t kMostFiles = 12;

  std::vector<CommitPtr> parts;
  std::string message;  // Blinded.
  Wording wording;
  int64_t time = 0;                        // Of the newest parent, so that amending or picking the fix changes nothing.
  std::vector<std::string> changed_paths;  // All of them, sorted.
  std::vector<std::unique_ptr<FixFile>> files;  // The changed ones come first.
  std::vector<std::string> notes;               // What limits the analysis; with no files, why there is none.

  bool is_part(const ObjectId& commit) const;
};

/// Compares each part with its first parent.
Fix read_fix(History& history, SharedParses& parses, std::span<const ObjectId> parts);

bool is_test_path(std::string_view path);

}  // namespace tracevic
