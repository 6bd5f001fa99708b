#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string_view>

namespace tracevic::history {

enum class Counter { kIndexedCommits, kTreeDiffs, kCommitDiffs, kDiffs, kStoredDeltas, kParses };
constexpr std::array<std::string_view, 6> kCounterNames{"indexed_commits", "tree_diffs",    "commit_diffs",
                                                        "diffs",           "stored_deltas", "parses"};

enum class Stage { kFix, kHistories, kLineage, kCandidates, kGraphs, kNetwork, kAnswer };
constexpr std::array<std::string_view, 7> kStageNames{"fix",    "histories", "lineage", "candidates",
                                                      "graphs", "network",   "answer"};

/// How much was done, so that speed can be tested without a clock, and where the time went. No result depends on it.
class Work {
 public:
  void count(Counter counter, uint64_t amount = 1) { counts_[static_cast<size_t>(counter)] += amount; }
  uint64_t operator[](Counter counter) const { return counts_[static_cast<size_t>(counter)]; }
  /// Summed over threads.
  double seconds(Stage stage) const { return static_cast<double>(nanoseconds_[static_cast<size_t>(stage)]) / 1e9; }

  /// Runs `body` and books its time under `stage`.
  template <class Body>
  auto timed(Stage stage, const Body& body) {
    const Timer timer{nanoseconds_[static_cast<size_t>(stage)]};
    return body();
  }

 private:
  struct Timer {
    std::atomic<uint64_t>& total;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    ~Timer() { total += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count(); }
  };

  std::array<std::atomic<uint64_t>, kCounterNames.size()> counts_{};
  std::array<std::atomic<uint64_t>, kStageNames.size()> nanoseconds_{};
};

}  // namespace tracevic::history
