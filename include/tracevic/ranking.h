#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tracevic {
inline namespace v1 {

/// How candidates are ranked.
struct RankOptions {
  std::string method = "tracevic";          // One of `ranking_methods()`.
  std::filesystem::path model;              // In place of the Analyzer's.
  std::optional<std::int64_t> reported_at;  // Only commits authored before this time can be named.
};

/// "tracevic", and then the variants of SZZ.
std::vector<std::string> ranking_methods();
/// A short hash of the built-in model.
std::string built_in_model();

}  // namespace v1
}  // namespace tracevic
