#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "change/fix.h"
#include "change/message.h"
#include "history/file_history.h"
#include "history/source_file.h"

namespace tracevic::evidence {

/// A file as it was just before the fix: one that the fix changes, or one related to those.
struct FixFile {
  FixFile(history::SourceFile file, history::DeltaPtr change)
      : source(std::move(file)), lines(source.text()), delta(std::move(change)) {}

  history::SourceFile source;
  lang::Lines lines;
  history::DeltaPtr delta;  // Null for a related file.
  const history::FileHistory* history = nullptr;
};

/// A fix, and the files whose history can tell where the flaw came from.
struct FixedCode {
  static constexpr size_t kMostFiles = 12;

  change::Fix change;
  std::string message;  // Blinded.
  change::Wording wording;
  int64_t time = 0;                        // Of the newest parent, so that amending or picking the fix changes nothing.
  std::vector<std::string> changed_paths;  // All of them, sorted.
  std::vector<std::unique_ptr<FixFile>> files;  // The changed ones come first.
  std::vector<std::string> notes;               // What limits the analysis; with no files, why there is none.
};

/// Opens the files of a fix that say most about its flaw.
FixedCode read_fixed_code(history::History& history, history::SharedParses& parses, const change::Fix& given);

}  // namespace tracevic::evidence
