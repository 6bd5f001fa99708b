#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "change/fix.h"
#include "change/message.h"
#include "evidence/regions.h"
#include "history/chain.h"
#include "history/source_file.h"

namespace tracevic::evidence {

using change::TokenSet;
using history::Delta, history::only_carries, history::Revision, history::Side, history::Step, history::StepKind;
using lang::Lines, lang::Token, lang::TokenClass, lang::total_weight;

/// A file as it was just before the fix: one that the fix changes, or one related to those.
struct FixFile {
  FixFile(history::SourceFile file, history::DeltaPtr change)
      : source(std::move(file)), lines(Lines::as_excerpt(source.text(), source.language())), delta(std::move(change)) {}

  history::SourceFile source;
  Lines lines;
  history::DeltaPtr delta;  // Null for a related file.
  const history::FileHistory* history = nullptr;
};

/// A fix, and the files whose history can tell where the flaw came from.
struct FixedCode {
  static constexpr size_t kMostFiles = 12;

  change::Fix change;
  std::string message;  // As change::blind leaves it.
  change::Wording wording;
  int64_t time = 0;                        // Of the newest parent, so that amending or picking the fix changes nothing.
  std::vector<std::string> changed_paths;  // All of them, sorted.
  std::vector<std::unique_ptr<FixFile>> files;  // The changed ones come first.
  bool repairs_code = true;                     // False if it changes only comments.
  std::vector<Region> regions;
  std::vector<std::string> notes;  // What limits the analysis; with no files, why there is none.
};

/// Opens the files of a fix that say most about its flaw.
FixedCode read_fixed_code(history::History& history, history::SharedParses& parses, const change::Fix& given);

}  // namespace tracevic::evidence
