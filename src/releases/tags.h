#pragma once

// Chooses the tags and branches to judge, and says which of the tags are releases of the flawed code.

#include <optional>
#include <string>
#include <vector>

#include "change/fix.h"
#include "history/ancestry.h"
#include "releases/releases.h"
#include "releases/version.h"

namespace tracevic::releases {

struct RefChoice {
  std::vector<std::string> tags;      // Globs. If there are any, these tags are the releases, and no other is judged.
  std::vector<std::string> fixed_in;  // Versions that will have the fix and are not tagged yet.
  std::optional<Package> package;     // In place of the manifest's.
  /// For a record, only what is published is judged: the releases, the branches of the remote that has this address,
  /// and the branches that match one of `branches`.
  std::optional<std::string> published_at;
  std::vector<std::string> branches;
};

struct Refs {
  struct Release {
    size_t module;
    Version version;
  };

  /// The releases by module and version, then the other tags, then the branches. A tag that leads to no commit is left
  /// out, and so is a remote's branch if a local one has its name and its commit.
  std::vector<history::Ref> all;
  std::vector<Release> releases;  // For the first of `all`.
  std::vector<Module> modules;    // With only their packages set.
  std::vector<std::string> notes;
};

Refs choose_refs(git::Repository& repository, const change::Fix& fix, const RefChoice& choice);

}  // namespace tracevic::releases
