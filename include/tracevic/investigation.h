#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tracevic/fix.h"
#include "tracevic/ranking.h"

namespace tracevic {
inline namespace v1 {

struct Findings;
struct Subgraph;
struct Impact;
struct ImpactOptions;
struct RecordUpdate;
struct Dossier;
struct TreeCheck;
struct DossierOptions;

/// Every error but std::bad_alloc. `what()` is one line that names the cause.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  /// What to do about it, in the terms of the command line; may be empty.
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// The options ask for something impossible, whatever the repository holds.
struct InvalidRequest : Failure {
  using Failure::Failure;
};
/// `Settings::is_cancelled` returned true.
struct Cancelled : Failure {
  using Failure::Failure;
};

struct Query {
  std::filesystem::path repository;  // The repository, or a folder in it. If empty, where git would look.
  std::vector<std::string> fix;      // Several are one fix in parts.
  bool is_vulnerability = true;      // False for an ordinary bug.
  std::size_t top = 5;               // How many candidates to list; 0 lists all.
  FixOptions source{};
  RankOptions ranking{};
};

/// One open fix. It is ranked when first needed, and only once. Copies share that, and any thread may use them.
/// Each `_as` function gives what the program prints with that `--format`.
class Investigation {
 public:
  struct State;
  explicit Investigation(std::shared_ptr<State> state) : state_(std::move(state)) {}

  /// The commits that may have introduced what the fix repairs, and the chain of each traced line.
  const Findings& findings() const;
  std::string findings_as(std::string_view format, bool colour = false) const;
  /// What the network saw, for each of `Findings::root_cause_lines`.
  std::vector<Subgraph> graph() const;
  std::string graph_as(std::string_view format) const;
  /// A line "Fixes: ..." for each selected commit that has at least this probability.
  std::string trailers(double least_probability) const;
  /// The OSV or CVE record in a file, with its ranges made anew. The file is only read.
  RecordUpdate update(const std::filesystem::path& record, const ImpactOptions& options) const;
  /// Judges every tag and branch. Throws Failure if nothing names an inducing commit.
  Impact impact(const ImpactOptions& options) const;
  std::string impact_as(std::string_view format, const ImpactOptions& options) const;
  /// Looks for the flaw in a folder or an archive that need share no history with the fix.
  TreeCheck check(const std::filesystem::path& tree) const;
  /// All that a reviewer needs to check the answer.
  Dossier dossier(const DossierOptions& options) const;
  std::string dossier_as(std::string_view format, const DossierOptions& options) const;
  /// The findings, with the answer that a reproducer gives. Throws Failure if it does not reproduce the flaw.
  Findings bisect(const BisectOptions& options) const;
  std::string bisect_as(std::string_view format, const BisectOptions& options) const;

  /// Equal for investigations of the same change and message, however they were named.
  std::string digest() const;

 private:
  std::shared_ptr<State> state_;
};

/// The functions may be called from any thread.
struct AnalyzerSettings {
  std::filesystem::path model;      // A trained model; empty for the built-in one.
  std::filesystem::path cache_dir;  // Where indexes are kept; if empty, none is read or written.
  int jobs = 0;                     // The most threads for one call; 0 means one for each core.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> on_progress{};
  std::function<void(std::string_view message)> on_warning{};  // For remarks that have no place in a result.
  std::function<bool()> is_cancelled{};                        // Asked at each step of progress.
  std::vector<std::string> environment{};     // "NAME=value", for reviewers and reproducers. If empty, this program's.
  std::uint64_t cache_limit = 4'000'000'000;  // The most bytes of indexes. The least recently used are dropped.
};

/// Opens fixes, and keeps models, repositories and caches between them. Copies share all that, and any number of
/// threads may use them at once.
class Analyzer {
 public:
  using Settings = AnalyzerSettings;
  struct State;

  explicit Analyzer(const Settings& settings = {});

  Investigation open(const Query& query) const;
  /// Short for `open(query).findings()`.
  Findings find(const Query& query) const;
  /// Short for `open(query).impact({introduced})`.
  Impact affected(const Query& query, const std::vector<std::string>& introduced = {}) const;

  /// Builds a repository's index or brings it up to date. Returns its file and its number of commits.
  std::pair<std::filesystem::path, std::size_t> index(const std::filesystem::path& repository) const;
  /// The work counters and the time of each stage so far, as one line of JSON.
  std::string stats() const;

  /// For the library's own use.
  State& state() const { return *state_; }

 private:
  std::shared_ptr<State> state_;
};

/// Any bytes as one line of valid UTF-8 that a terminal only shows, cut to `width` characters with an ellipsis. Tabs
/// and line breaks become spaces; other control characters, marks that turn the direction of text, and bytes that are
/// not UTF-8 become U+FFFD.
std::string printable(std::string_view bytes, std::size_t width = std::string::npos);

}  // namespace v1
}  // namespace tracevic
