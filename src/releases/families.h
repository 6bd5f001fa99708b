#pragma once

// Finds the tags that are releases of the fixed code, among those of other modules and other projects.
//
// Tags with one prefix are a family. Each fixed file leads to one family: that of the nearest folder or package above
// it that has its own tags, or else the project's main one. Another family joins it if its tags are second names for
// the same releases, or carry on the same numbers in the order of time, as when "cares-1_29_0" is followed by
// "v1.30.0".

#include <string>
#include <utility>
#include <vector>

#include "change/fix.h"
#include "history/ancestry.h"
#include "releases/manifest.h"

namespace tracevic::releases {

/// The releases that share one sequence of version numbers.
struct Series {
  std::vector<size_t> tags;  // Indices. Of two names for one version, the better comes first.
  std::vector<std::pair<Manifest, std::string>> manifests;  // The packages with those numbers, each with a fixed file.
  git::ObjectId base;                                       // Where the manifests were read.
};

/// One series for each module that the fix changes, and at least one. No tag is in two.
std::vector<Series> find_series(git::Repository& repository, const change::Fix& fix,
                                const std::vector<history::Ref>& tags);

}  // namespace tracevic::releases
