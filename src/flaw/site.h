#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/cache.h"
#include "git/line_diff.h"
#include "lang/lines.h"

namespace tracevic::flaw {

/// A file's code as one run of tokens, so that neither layout nor comments matter.
struct Code {
  explicit Code(std::string_view text);

  size_t bytes() const { return 4 * (tokens.capacity() + runs.capacity() + line_starts.capacity()); }

  std::vector<lang::Token> tokens;
  std::vector<uint32_t> runs;    // The hash of the three tokens from each place on.
  std::vector<int> line_starts;  // With one more at the end.
};

/// Part of a Code's tokens.
struct Stretch {
  int begin = 0, end = 0;

  int size() const { return end - begin; }
};

/// One place that a commit changed, which can be found again in other revisions of the file. Rare runs of three tokens
/// from its surroundings locate it, and the edit distances to its old and its new text tell which of them is there.
class Site {
 public:
  struct Match {
    float applied = 0;       // 0 as before the commit, 1 as after it.
    float fit = 0;           // How well the better of the two texts fits, from 0 to 1.
    bool is_intact = false;  // The lines at the change itself are there, whatever became of those around them.
    float misfit = 0;        // The weight of the tokens by which the code differs from that text; 0 for a slice.
  };

  /// A slice of a long addition or removal has no `context`, and one of its stretches is empty.
  Site(const Code& before, Stretch removed, const Code& after, Stretch added, int context);

  Match match(const Code& code) const;
  /// Whether what `match` reads in `code` is anywhere in `other` too.
  bool is_also_in(const Code& code, const Code& other) const;
  /// The distance between the two revisions as this site sees it; 0 if it cannot tell them apart.
  float contrast() const { return std::max(0.0F, lean_after_ - lean_before_); }
  bool is_slice() const { return old_.empty() || new_.empty(); }

 private:
  struct Landmark {
    uint32_t hash;
    int offset;  // From the start of the text.
    float weight;
  };
  struct Distances {
    float to_old, to_new;
    bool has_old_core, has_new_core;

    float lean() const { return to_old - to_new; }
    size_t bytes() const { return sizeof(Distances); }
  };

  void add_landmarks(const Code& code, Stretch text);
  std::span<const lang::Token> locate(const Code& code, int slack) const;
  Distances measure(const Code& code) const;

  std::vector<lang::Token> old_, new_;
  // The changed lines, or where there are none, the line above and the line below. Any one of them counts.
  std::vector<std::vector<lang::Token>> old_cores_, new_cores_;
  std::vector<lang::Token>
      surroundings_;                 // The code just before and after the text, and the text that does not change.
  std::vector<Landmark> landmarks_;  // By hash.
  std::vector<uint8_t> may_be_landmark_;
  float lean_before_ = 0, lean_after_ = 0;
  // By the hash of a region: many revisions have the same one.
  std::unique_ptr<Cache<Distances>> measured_ = std::make_unique<Cache<Distances>>(1U << 20U);
};

/// A few sites that stand for one file's change. If `focus` has lines of `after`, only the sites that hold one count.
std::vector<Site> find_sites(const Code& before, const Code& after, const std::vector<git::Hunk>& hunks,
                             const std::vector<int>& focus);

}  // namespace tracevic::flaw
