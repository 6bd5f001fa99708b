#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "history/ancestry.h"

namespace tracevic::releases {

/// A tag's name read as a version. Within one prefix: 1.2-rc1 < 1.2 < 1.2a < 1.2.1 < 1.10.
class Version {
 public:
  explicit Version(std::string_view name);

  bool operator<(const Version& other) const;
  /// Whether the text before the first number is the same.
  bool is_named_like(const Version& other) const { return prefix_ == other.prefix_; }
  /// Whether the two differ only from their last number on, as 1.2.3 and 1.2.4-rc1 do.
  bool is_sibling_of(const Version& other) const;

 private:
  enum class Stage { kDevelopment, kAlpha, kBeta, kPreview, kCandidate, kFinal };

  std::string prefix_;
  std::vector<uint64_t> numbers_;
  Stage stage_ = Stage::kFinal;
  std::string suffix_;  // With its numbers padded, so that it sorts as text.
};

/// The tags that lead to a commit and the branches, in version order. A remote's branch is left out if a local one has
/// its name and its commit.
std::vector<history::Ref> list_refs(const git::Repository& repository);

}  // namespace tracevic::releases
