#pragma once

#include <array>
#include <string_view>

#include "history/commit_graph.h"

namespace tracevic::releases {

/// How a commit is known to bring a change in or to take it out.
enum class Basis {
  kOriginal,    // It is the fix or the inducing commit itself.
  kMarker,      // Its message names another form of the change, or is named by one.
  kAuthorship,  // It has the author and the date of another form, and its subject or much of its patch.
  kPatch,       // Its patch is the same, or the exact inverse.
  kSimilarity,  // Its patch is alike.
  kCode,        // The code turns at this commit.
  kRemoval,     // It removes the flawed code.
};
constexpr std::array<std::string_view, 7> kBasisNames{"original",   "marker", "authorship", "patch",
                                                      "similarity", "code",   "removal"};

/// A commit that brings a change into its branch, or takes it out.
struct Event {
  history::CommitNumber commit = 0;
  bool adds = true;
  Basis basis = Basis::kOriginal;
  bool is_claimed =
      false;  // More than a likeness of patches says so: a marker, its authorship, a CVE id or its very patch.
};

}  // namespace tracevic::releases
