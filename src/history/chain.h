#pragma once

#include <string_view>
#include <vector>

#include "history/file_history.h"

namespace tracevic::history {

enum class StepKind {
  kCreated,
  kRewritten,  // It took the place of a line that it hardly resembles. The chain goes on with less confidence.
  kEdited,
  kReformatted,
  kMoved,
  kRestored,  // An earlier commit took the line out, and this one put it back.
  kRenamed,   // The line is untouched, and its file was renamed or split off.
  kCopied,    // The line is untouched, and its file is a copy.
};
std::string_view name_of(StepKind kind);

/// Whether a step of this kind leaves the line's tokens as they were.
inline bool only_carries(StepKind kind) {
  return kind >= StepKind::kReformatted;
}

/// A line of one revision.
struct LinePlace {
  const FileHistory* file = nullptr;
  int revision = 0;
  int line = 0;

  const Revision& at() const { return file->revisions[revision]; }
  const std::string& path() const { return file->path_of(revision); }
};

/// A line's text and tokens, inside a Delta or a file that the Tracer or its caller keeps.
struct LineText {
  const lang::Lines* lines = nullptr;
  int index = 0;

  std::string_view text() const { return lines != nullptr ? lines->text(index) : ""; }
  std::span<const lang::Token> tokens() const {
    return lines != nullptr ? lines->tokens(index) : std::span<const lang::Token>();
  }
};

/// What one commit did to a traced line.
struct Step {
  LinePlace place;  // The line as the commit left it.
  StepKind kind = StepKind::kCreated;
  LineText after;
  LineText before;     // Empty if created.
  bool moved = false;  // It came from another hunk or file, edited or not.
  bool from_other_file = false;
  float similarity = 0;  // To the line before; for a created line, to the most similar line that the commit removed.
  float confidence = 1;  // That the chain, on reaching this step, still follows the same line.
  const Delta* delta = nullptr;  // With the hunk below: the change that holds the line. Null if the line is untouched.
  int hunk = 0;
  LinePlace source;  // Where `before` stood, if the line was touched and had a past.
};

/// A commit that left a traced line alone and changed lines next to it.
struct Neighbour {
  LinePlace place;
  int hunk;      // In the revision's delta.
  int distance;  // The number of lines between.
};

/// Every commit that touched a line, newest first.
struct Chain {
  enum class End {
    kOrigin,
    kCutOff,      // A shallow clone's history ends. The last step's commit is only where it was cut.
    kUnreadable,  // An earlier revision of the file is missing or too large.
    kLimit,       // It reached kMostSteps, or would have opened more files than one fix may.
  };

  std::vector<Step> steps;
  std::vector<Neighbour> neighbours;
  End end = End::kOrigin;
};

}  // namespace tracevic::history
