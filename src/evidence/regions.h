#pragma once

// The stretches of the changed files that hold the flaw's sites. All evidence on the flaw is read from these few lines
// and their older versions, which is much quicker than reading whole files.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "flaw/flaw.h"
#include "history/chain.h"

namespace tracevic::evidence {

struct FixFile;

/// Lines of code, each with its tokens.
using Code = std::vector<history::LineText>;

/// Neighbouring sites and the code around them, within one definition. Lines count from 0, just before the fix.
struct Region {
  const FixFile* file = nullptr;
  int first = 0, end = 0;
  Code before, after;             // Without the repair, and with it.
  std::vector<flaw::Site> sites;  // Empty if its changes only come with a repair.
  float share = 0;                // Of the whole fix. The regions' shares sum to 1.

  // The flaw's slice.
  std::vector<int> operations;   // The lines that the repairs change or protect.
  std::vector<int> definitions;  // Those that give the operands their values.
  std::vector<int> conditions;   // Those that decide whether an operation runs.
  std::vector<lang::Token> operands;

  bool holds(const FixFile* other, int line) const { return other == file && line >= first && line < end; }
};

/// The few regions that are likeliest to hold the repair, the likeliest first.
std::vector<Region> read_regions(std::span<const std::unique_ptr<FixFile>> files);

/// Lines `first` to `end` of a changed file, as the fix finds them or as it leaves them.
Code code_of(const FixFile& file, int first, int end, bool is_fixed);
/// Whether it is small enough to be read as a region.
bool is_short(const Code& code);
/// The tokens of the lines that are no comments, in order.
std::vector<lang::Token> tokens_of(const Code& code);
std::string text_of(const Code& code);

}  // namespace tracevic::evidence
