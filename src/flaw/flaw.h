#pragma once

// What was wrong, read once from the fix, and whether any other text has the same thing wrong with it.
//
// A flaw has one site for each place that the fix repairs. For this fix
//
//       n = packet[2];
//     + if (n > sizeof dst) return -1;
//       memcpy(dst, src, n);
//
// the site's repair is a guard, its operation is the `memcpy`, and its operand `n` is defined by `n = packet[2]`.
// `state_of` tells whether any text is vulnerable at that site, is fixed, or lacks it:
//
//   const Flaw flaw = read_flaw(history, parses, fix);
//   const Text text(contents, "vendor/packet.c");
//   for (const Site& site : flaw.sites) use(state_of(site, text));
//
// text.h cuts a file into tokens, sites.h cuts a change into sites, form.h finds a site's code in a text, guards.h
// compares conditions by meaning, and state.cpp decides. check.h does all that for a whole tree of files.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "change/fix.h"
#include "flaw/text.h"
#include "history/source_file.h"

namespace tracevic::flaw {

/// From best to worst, so that the state of several sites is the greatest of theirs.
enum class State : uint8_t { kAbsent, kFixed, kUnknown, kVulnerable };
constexpr std::array<std::string_view, 4> kStateNames{"absent", "fixed", "unknown", "vulnerable"};

enum class RepairKind : uint8_t { kGuard, kExpression, kCall, kOrder, kState, kRelease, kOther };
constexpr std::array<std::string_view, 7> kRepairKindNames{"guard", "expression", "call", "order",
                                                           "state", "release",    "other"};

/// A line of code, numbered from 1.
struct SourceLine {
  int number = 0;
  std::string text;
};

/// A variable that the operation depends on.
struct Operand {
  std::string name;
  /// The statements that give it its value, those that give them theirs, and the heads and returns of the functions of
  /// the same file that they call.
  std::vector<SourceLine> definitions;
};

struct Forms;

/// One place that the fix repairs. Lines are those of the file just before the fix, but for `added`.
struct Site {
  git::ObjectId base;
  std::string path;
  history::DeltaKey blobs;
  std::string function;  // Or another kind of definition; empty outside any.
  RepairKind kind = RepairKind::kOther;
  std::vector<SourceLine> removed, added;  // The repair.
  SourceLine operation;
  std::vector<Operand> operands;
  std::vector<std::string> paths;  // Where older revisions keep this code, newest first. It starts with `path`.
  /// How its code looks, now and in older revisions. Null if the code cannot tell the repair from the flaw, as in a
  /// binary file; the state is then always unknown.
  std::shared_ptr<const Forms> forms;
};

struct Flaw {
  std::vector<Site> sites;  // Empty if the fix only adds files.
  std::vector<std::string> notes;
};

/// Reads the sites from the fix, and their older forms from the history before it. Changes that only come with a
/// repair are no sites: tests, documents, imports, version numbers, messages, renamed variables and new definitions.
/// They count only if the fix has nothing else.
Flaw read_flaw(history::History& history, history::SharedParses& parses, const change::Fix& fix);

/// The first `most` sites of a change to some lines of `source`, read from those lines alone: `before` is their text,
/// which starts at `first_line` of `lines`, and `after` is what the fix makes of it. It is much quicker than
/// `read_flaw`, but knows no older forms. Changes that only come with a repair are left out.
std::vector<Site> sites_in_excerpt(const history::SourceFile& source, const lang::Lines& lines, int first_line,
                                   std::string before, std::string after, size_t most);

/// Whether a function of this name probably frees or closes something.
bool names_release(std::string_view name);

/// One copy of a site in a text.
struct Finding {
  State state = State::kAbsent;
  int line = 0;                   // Of the operation, or else of the place where it would be.
  std::vector<SourceLine> lines;  // Those that show the state: the repair, the operation, or what stands there instead.
  std::string function;
  bool is_named = false;  // That is the name of the site's function, now or in an older revision.
  /// The state is unknown only because the code is worded anew: most of the repair is there and no check of it has
  /// other logic, or the operation is gone with it. That says little of a stranger's code, but much of code that was
  /// fixed.
  bool seems_reworded = false;
  float fit = 0;        // From 0 to 1: how much of the site's code and its surroundings is there.
  uint64_t digest = 0;  // Equal where the code of the function is.
};

enum class Search {
  kUsualPlace,  // Looks no further once the function of the site's name fits well.
  kEverywhere,
};

/// The copies of a site in a text, worst first; none if the site is absent. It depends on nothing but its arguments,
/// and any thread may call it.
std::vector<Finding> find_site(const Site& site, const Text& text, Search search = Search::kUsualPlace);

/// The worst copy.
Finding state_of(const Site& site, const Text& text);

/// Whether these tokens, such as those that a commit adds in one place, may be the site's repair moved elsewhere.
bool resembles_repair(const Site& site, std::span<const lang::Token> tokens);

}  // namespace tracevic::flaw
