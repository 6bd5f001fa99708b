#pragma once

// The fix's message tells the heart of a fix from what only comes with it.

#include <array>
#include <vector>

#include "evidence/terms.h"
#include "history/chain.h"

namespace tracevic::evidence {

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
};
constexpr std::array<std::string_view, 16> kRoleNames{
    "deleted", "anchor",     "signature", "shifted", "near",     "flow",     "kindred", "function",
    "use",     "definition", "caller",    "twin",    "producer", "consumer", "topical", "decisive"};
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
  /// Whether it is at a change itself.
  bool is_key() const { return hunk >= 0; }
  history::LineText text() const { return {&file->lines, line}; }
};

/// Gives the lines the roles kTopical and kDecisive, by the words of the message that few of the others have.
void mark_topical(const change::Wording& wording, std::vector<TracedLine>& lines);

}  // namespace tracevic::evidence
