#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "evidence/fixed_code.h"

namespace tracevic::evidence {

/// How the fix uses a term.
enum class TermUse {
  kRemoved,   // Its changed lines hold it less often afterwards.
  kAdded,     // More often.
  kKept,      // As often.
  kNamed,     // The message names it.
  kAround,    // It stands right beside a change.
  kFunction,  // It is the name of a changed definition.
  kImported,  // The fix adds it to a definition that did not use it.
};
constexpr std::array<std::string_view, 7> kTermUseNames{"removed", "added",    "kept",    "named",
                                                        "around",  "function", "imported"};

/// An identifier, a number or a word of a string that the fix is about.
struct Term {
  lang::Token token = 0;
  std::bitset<kTermUseNames.size()> uses;
  int lines = 0;  // How many lines of the changed files held it before the fix.

  bool is(TermUse use) const { return uses[static_cast<size_t>(use)]; }
  bool is_changed() const { return is(TermUse::kRemoved) || is(TermUse::kAdded) || is(TermUse::kKept); }
  /// From 0 to 1: how strongly a line that holds it is tied to the fix.
  float weight() const;
};

class Terms {
 public:
  static constexpr size_t kMost = 256;

  explicit Terms(const FixedCode& fix);

  const std::vector<Term>& all() const { return terms_; }
  /// An index into `all`, or -1. Quick, since every token of a file's history is looked up.
  int find(lang::Token token) const {
    for (size_t place = token >> kShift; places_[place] != 0; place = (place + 1) % places_.size()) {
      if (tokens_[place] == token) return places_[place] - 1;
    }
    return -1;
  }
  /// The summed weight of the distinct terms among `tokens`.
  float relevance(std::span<const lang::Token> tokens) const;

 private:
  static constexpr unsigned kShift = 20;

  void add(lang::Token token, TermUse use);
  void add_changed(const FixedCode& fix);
  void add_imported(const FixFile& file);

  std::vector<Term> terms_;
  std::array<uint16_t, 1U << (32 - kShift)> places_{};
  std::array<lang::Token, 1U << (32 - kShift)> tokens_{};
};

/// The nearest line of code from `line` on, going by `step`; -1 if the file ends first.
int nearest_code(const lang::Lines& lines, int line, int step);

}  // namespace tracevic::evidence
