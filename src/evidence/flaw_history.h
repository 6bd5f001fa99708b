#pragma once

// What each commit did to the flaw. For this fix and two commits before it
//
//     fix:     n = packet[2];  + if (n > sizeof dst) return;   memcpy(dst, src, n);
//     second:  len = 16;  becomes  len = packet[2];
//     third:   `len` becomes `n`
//
// the second raises the share of the operands' definitions that is in the code from about a third to all, and the
// third raises nothing, since names are followed through renamings. versions.h gives the code after each commit.

#include <array>
#include <optional>
#include <string_view>

#include "evidence/versions.h"

namespace tracevic::evidence {

/// A part of the code at the fix, as a set of runs of tokens.
enum class Part {
  kFlawed,      // The runs that the fix destroys.
  kRepair,      // Those that it makes.
  kOperation,   // Those of the lines that it changes or protects.
  kDefinition,  // Those of the lines that give the operands their values.
  kCondition,   // Those of the conditions around the operations.
  kContext,     // All that hold a name near the fix.
};
constexpr std::array<std::string_view, 6> kPartNames{"flawed",     "repair",    "operation",
                                                     "definition", "condition", "context"};
/// For each Part, the share of it that some code has.
struct Shares : std::array<float, kPartNames.size()> {
  float of(Part part) const { return (*this)[static_cast<size_t>(part)]; }
};

/// A sort of token whose number says something about what code does.
enum class Sort { kAny, kBranch, kJump, kComparison, kArithmetic, kNumber, kName, kOperand, kRelease };
constexpr std::array<std::string_view, 9> kSortNames{"tokens",  "branches", "jumps",    "comparisons", "arithmetic",
                                                     "numbers", "names",    "operands", "releases"};

/// What one commit did to a region, once renamings are set aside.
struct Effect {
  Shares raised{}, lowered{};  // The share of each part that it brought in, and that it took out.
  Shares spelled{};            // As `raised`, with names as they were spelled.
  std::array<int, kSortNames.size()> gained{}, lost{};  // Tokens, by Sort.
  int renamed = 0;                                      // Names.
  bool reorders = false;                                // It only put the same tokens in another order.

  bool changes_meaning() const { return reorders || gained.front() + lost.front() > 0; }
};

struct FlawHistory {
  /// What is known of one of `versions`.
  struct Entry {
    Shares shares{};
    Effect effect;                     // Of the commit that made it.
    std::optional<flaw::State> state;  // The worst of the region's sites. Read only around the shortlist.
  };

  const Region* region = nullptr;
  Versions versions;
  std::vector<Entry> entries;

  /// The index of the version that a commit made, or -1.
  int made_by(const git::ObjectId& commit) const;
  /// The same, or else the index of the version that stood at that time.
  int after(const git::ObjectId& commit, int64_t time) const;
  /// Whether the oldest version is the empty one before the code's birth.
  bool is_complete() const { return versions.all.back().code.empty(); }
  /// When the oldest known version was made; `otherwise` if no commit is known.
  int64_t oldest_time(int64_t otherwise) const {
    return entries.size() < 2 ? otherwise : versions.all[entries.size() - 2].made_by->time;
  }
  /// Whether the commit that made this version turned the state from a known, safe one to vulnerable.
  bool turns_vulnerable(int version) const {
    const std::optional<flaw::State>& before = entries[version + 1].state;
    return entries[version].state == flaw::State::kVulnerable && before && *before <= flaw::State::kFixed;
  }

  /// Reads the state before and after a commit, if it changed the region.
  void read_states(const git::ObjectId& commit);
};

FlawHistory read_flaw_history(history::History& history, const Region& region, const std::vector<TracedLine>& lines);

}  // namespace tracevic::evidence
