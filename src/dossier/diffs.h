#pragma once

#include <vector>

#include "history/source_file.h"
#include "tracevic/dossier.h"

namespace tracevic::dossier {

/// Every line of one file's old and new text, each with a weight that says how much a reader needs it.
class WeighedDiff {
 public:
  struct Row {
    char sign;
    int old_line, new_line;  // From 1; 0 on the side that lacks it.
    std::string_view text;
    float weight = 0;  // From 0 to 1.
  };

  /// It has no rows if the file is binary or cannot be read.
  WeighedDiff(git::Repository& repository, history::SharedParses& parses, git::Change file, std::string from = {});

  /// Lines count from 1.
  void raise_old(int line, float weight) { raise(old_rows_, line, weight); }
  void raise_new(int line, float weight) { raise(new_rows_, line, weight); }
  /// Null between definitions.
  const lang::Definition* definition_of(const Row& row) const;

  git::Change change;
  std::string old_path;
  std::vector<Row> rows;
  int changes = 0;  // The rows that are added or removed.

 private:
  void raise(const std::vector<int>& places, int line, float weight);

  git::BlobPtr before_, after_;
  std::shared_ptr<const history::SharedParses::Outline> old_outline_, new_outline_;
  std::vector<int> old_rows_, new_rows_;
};

/// A commit with its message cut to `message_bytes`, and about `diff_bytes` of the heaviest rows of `diffs`. A heavy
/// row lends weight to those around it, so it comes with its context. `changes` are all that the commit made.
Dossier::Change describe(Commit commit, size_t message_bytes, const history::Changes& changes,
                         std::vector<WeighedDiff>& diffs, size_t diff_bytes);

/// About how long these are in Markdown.
size_t bytes_of(const Dossier::Change& change);

/// Cut at a character's end, with an ellipsis.
std::string clipped(std::string_view text, size_t bytes);

}  // namespace tracevic::dossier
