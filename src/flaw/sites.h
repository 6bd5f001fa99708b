#pragma once

// Cuts the change to one file into sites.

#include "flaw/flaw.h"
#include "flaw/form.h"

namespace tracevic::flaw {

/// A site as the change alone shows it, before any history is read.
struct CutSite {
  Site site;
  std::optional<Forms> forms;  // Empty if they would not tell the old text from the new.
  bool is_incidental = false;  // It only comes with a repair, as an import or a new version number does.
};

/// After `most` sites, one with no code stands for the rest.
std::vector<CutSite> cut_sites(const Text& before, const Text& after, std::span<const git::Hunk> hunks, size_t most);

}  // namespace tracevic::flaw
