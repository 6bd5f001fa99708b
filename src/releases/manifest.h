#pragma once

// The package that a file belongs to, as its manifest names it.

#include <optional>
#include <string>
#include <string_view>

#include "git/repository.h"
#include "releases/releases.h"
#include "releases/version.h"

namespace tracevic::releases {

struct Manifest {
  Package package;
  std::string folder;
  std::string version;  // Empty unless it is written out.
};

/// The manifest in `folder` at `commit`, if one there is for the language of `file` and names a package to publish.
std::optional<Manifest> read_manifest(git::Repository& repository, const git::ObjectId& commit, std::string_view folder,
                                      std::string_view file);

/// Reads "ECOSYSTEM:NAME", with one of OSV's ecosystems in any case. Empty if it is not that.
std::optional<Package> parse_package(std::string_view text);

Scheme scheme_of(const Package& package);

}  // namespace tracevic::releases
