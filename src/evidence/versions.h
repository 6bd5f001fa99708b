#pragma once

// Gives a region's code as it was after each commit that changed it. The deltas that tracing has loaded are undone one
// by one on the region's lines, so a file is read only where the code came from another place.

#include <memory>
#include <vector>

#include "evidence/regions.h"
#include "evidence/traced_line.h"

namespace tracevic::evidence {

/// A region's code between two commits.
struct Version {
  const Revision* made_by = nullptr;  // Null for the oldest version, whose maker is unknown or wrote no code.
  Code code;
  Code removed, added;  // The lines that `made_by` took out of the next older version, and those that it put in.
};

struct Versions {
  std::vector<Version> all;  // Newest first. The last is empty if the search reached the code's birth.

  // What some of their lines point to.
  std::vector<history::DeltaPtr> deltas;
  std::vector<git::BlobPtr> texts;
  std::vector<std::unique_ptr<const Lines>> lines;
};

/// `lines` have their chains, which show where the code moved.
Versions read_versions(history::History& history, const Region& region, const std::vector<TracedLine>& lines);

}  // namespace tracevic::evidence
