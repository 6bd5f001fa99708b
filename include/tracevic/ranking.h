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
  std::string trace{};                      // The text of a crash's stack trace, whose frames are traced too.

  /// A shell command that reads the blind dossier and chooses the answer. docs/reviewer.md has the protocol.
  std::string reviewer{};
  int review_below = 90;     // It is asked unless the ranker's first choice has this percentage. 100 always asks.
  int review_timeout = 600;  // Seconds for each of its runs.
  bool review_must_succeed = false;  // Its failure is thrown, where it would otherwise leave the ranker's answer.
};

/// docs/bisect.md says how the command's status is read.
struct BisectOptions {
  std::vector<std::string> command;  // A program and its arguments.
  /// Where revisions are checked out; it is kept. If empty, a folder in `cache_dir` that is removed at the end.
  std::filesystem::path scratch{};
  int most_untestable = 20;  // The search stops after this many revisions that cannot be tested.
  bool colour = false;
};

/// "tracevic", and then the variants of SZZ.
std::vector<std::string> ranking_methods();
/// A short hash of the built-in model.
std::string built_in_model();

}  // namespace v1
}  // namespace tracevic
