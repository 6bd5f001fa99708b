#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "git/line_diff.h"
#include "git/repository.h"
#include "lang/lines.h"

namespace tracevic::history {

/// Names the difference between two blobs, read as one language. An empty id stands for an empty file.
struct DeltaKey {
  DeltaKey() = default;
  /// `path` gives the language.
  DeltaKey(const git::ObjectId& from, const git::ObjectId& to, std::string_view path, bool has_text = true);
  explicit DeltaKey(const git::Change& change) : DeltaKey(change.before, change.after, change.path) {}

  git::ObjectId before;
  git::ObjectId after;
  const lang::Language* language = &lang::language_for("");
  /// A merge's deltas are large and mostly only renumber lines, so they are kept without their text.
  bool with_text = true;
  /// A hash of the path. It is no part of the name: it only keeps the deltas of one file together in the index.
  uint32_t group = 0;

  uint64_t hash() const;
};

/// Both blobs of each key.
std::vector<git::ObjectId> blobs_of(std::span<const DeltaKey> keys);

/// All the lines that a delta removes, or all that it adds, hunk after hunk.
struct Side {
  lang::Lines lines;
  std::vector<int32_t> starts;  // Where each hunk's lines start, and where the last one's end.

  int hunk_of(int index) const;
};

/// The hunks between two revisions of a file, with their text.
class Delta {
 public:
  /// From what `compute_deltas` wrote. An empty record makes a delta that is not `readable`.
  Delta(std::string record, const lang::Language& language);

  /// False if one of the blobs could not be read.
  bool readable() const { return !record_.empty(); }
  const lang::Language& language() const { return language_; }
  const std::vector<git::Hunk>& hunks() const { return hunks_; }
  /// The text is cut into tokens when first asked for.
  const Side& removed() const;
  const Side& added() const;
  std::string_view removed_text() const { return removed_.text; }
  std::string_view added_text() const { return added_.text; }

  /// Where a line of the new revision stands among the hunks.
  struct Place {
    int hunk;      // The first hunk that ends after the line; may be past the last.
    bool added;    // The line is in that hunk.
    int old_line;  // If not added.
  };
  Place place_of(int new_line) const;
  /// Converts between line numbers in the revisions and indices into `removed()` and `added()`.
  int added_index(int hunk, int new_line) const { return added().starts[hunk] + new_line - hunks_[hunk].new_start; }
  int old_line_of(int removed_index) const;

  size_t bytes() const { return sizeof(Delta) + 3 * record_.size(); }

 private:
  struct LazySide {
    std::string_view text;
    std::vector<lang::LineContext> contexts;
    std::once_flag once;
    Side side;
  };
  const Side& side(LazySide& lazy, int32_t git::Hunk::*count) const;

  std::string record_;
  const lang::Language& language_;
  std::vector<git::Hunk> hunks_;
  mutable LazySide removed_, added_;
};
using DeltaPtr = std::shared_ptr<const Delta>;

/// The record of the difference between two texts.
std::string delta_record(std::string_view before, std::string_view after, const lang::Language& language,
                         bool with_text = true);

/// Diffs each pair and hands over its record, reading each blob once and keeping it only while a pair needs it.
/// Keys in the order of a file's history, newest first, suit the way that git packs them.
void compute_deltas(git::Repository& repository, std::span<const DeltaKey> keys,
                    const std::function<void(size_t, std::string)>& receive);

/// From 0 to 1: the weight of the tokens that two lines share, against the weight of both.
float similarity(std::span<const lang::Token> a, std::span<const lang::Token> b);

/// The line on one side of a change that a line on the other side continues.
struct LineMatch {
  enum class Quality {
    kNone,
    kGuess,  // It stood in the same place, but little of it is left, or another line continues it better.
    kSimilar,
    kSame,  // The same tokens, though perhaps split or joined differently.
  };

  Quality quality = Quality::kNone;
  int index = -1;         // Into the searched side.
  float similarity = 0;   // Of the best line, even if that is no match.
  float score = 0;        // Orders matches from different sides.
  bool in_place = false;  // In the same hunk.

  bool found() const { return quality >= Quality::kSimilar; }
};

/// Where the searched side lies, which sets how much evidence a match needs.
enum class Reach { kSameDelta, kOtherDelta };

/// Looks in `searched` for the counterpart of line `index` of `own`, judging by its tokens and by its neighbours'.
LineMatch match_line(const Side& own, int index, const Side& searched, Reach reach);

}  // namespace tracevic::history
