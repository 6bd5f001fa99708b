#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <string>
#include <vector>

#include "evidence/fixed_code.h"
#include "history/chain.h"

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
  kSliced,    // An operation or an operand's definition has it.
};
constexpr std::array<std::string_view, 8> kTermUseNames{"removed", "added",    "kept",     "named",
                                                        "around",  "function", "imported", "sliced"};

/// An identifier, a number or a word of a string that the fix is about.
struct Term {
  Token token = 0;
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
  int find(Token token) const {
    for (size_t place = token >> kShift; places_[place] != 0; place = (place + 1) % places_.size()) {
      if (tokens_[place] == token) return places_[place] - 1;
    }
    return -1;
  }
  /// The summed weight of the distinct terms among `tokens`.
  float relevance(std::span<const Token> tokens) const;

 private:
  static constexpr unsigned kShift = 20;

  void add(Token token, TermUse use);
  void add_changed(const FixedCode& fix);
  void add_imported(const FixFile& file);

  std::vector<Term> terms_;
  std::array<uint16_t, 1U << (32 - kShift)> places_{};
  std::array<Token, 1U << (32 - kShift)> tokens_{};
};

/// The nearest line of code from `line` on, going by `step`; -1 if the file ends first.
int nearest_code(const Lines& lines, int line, int step);

/// Why a line is traced. The first three are the paper's.
enum class Role {
  kDeleted,     // The fix deletes or changes it.
  kAnchor,      // It is the nearest line of code above or below an insertion.
  kSignature,   // It is in the head of a changed definition.
  kShifted,     // The fix only moves or reindents it.
  kNear,        // It is within a few lines of a change.
  kFlow,        // Data or control flow ties it to a changed statement.
  kKindred,     // It is in a changed definition and holds the fix's terms.
  kFunction,    // It is in a changed definition.
  kUse,         // It is elsewhere and holds a rare term.
  kDefinition,  // It is in the definition of something that the fix names.
  kCaller,      // It calls a changed function.
  kTwin,        // It resembles a line that the fix adds.
  kProducer,    // It is the last line above a change to use a name that the change uses.
  kConsumer,    // It is the first such line below.
  kTopical,     // It has words of the message that few other traced lines have.
  kDecisive,    // The same for a line at a change.
  kOperation,   // A repair changes or protects it.
  kOperand,     // It gives an operation's operand its value.
  kCondition,   // It decides whether an operation runs.
  kCallee,      // It is in a function that an operation or an operand's definition calls.
};
constexpr std::array<std::string_view, 20> kRoleNames{"deleted",  "anchor",    "signature", "shifted",   "near",
                                                      "flow",     "kindred",   "function",  "use",       "definition",
                                                      "caller",   "twin",      "producer",  "consumer",  "topical",
                                                      "decisive", "operation", "operand",   "condition", "callee"};
constexpr size_t kRoles = kRoleNames.size();

/// A line of the code just before the fix, and its chain.
struct TracedLine {
  const FixFile* file = nullptr;
  int line = 0;
  std::array<float, kRoles> roles{};  // How strongly it has each role; 0 if not at all.
  int hunk = -1;                      // The change that deletes it or that it anchors, numbered across the fix.
  int hunk_in_file = -1;              // The same, as an index into its file's delta.
  int distance = 0;                   // In lines, to the nearest change of its file.
  float relevance = 0;                // Terms::relevance
  history::LineText replacement;      // What the fix turns it into, if anything.
  history::Chain chain;

  float role(Role which) const { return roles[static_cast<size_t>(which)]; }
  /// The role that says most about it.
  Role main_role() const;
  /// A rough measure, used only to choose among lines.
  float importance() const;
  /// How strongly it is part of the flaw's slice, from 0 to 1.
  float in_slice() const { return *std::max_element(&roles[static_cast<size_t>(Role::kOperation)], roles.end()); }
  /// Whether it is a key line: one that the fix deletes or moves, or an anchor.
  bool is_key() const { return hunk >= 0; }
  history::LineText text() const { return {&file->lines, line}; }
};

/// Gives the lines the roles kTopical and kDecisive, by the words of the message that few of the others have.
void mark_topical(const change::Wording& wording, std::vector<TracedLine>& lines);

/// The lines worth tracing, most important first, without their chains. Adds to `notes` what limited the choice.
std::vector<TracedLine> choose_lines(const FixedCode& fix, const Terms& terms, std::vector<std::string>& notes);

/// The same for a file that the fix does not change.
std::vector<TracedLine> choose_related_lines(const FixFile& file, const Terms& terms);

}  // namespace tracevic::evidence
