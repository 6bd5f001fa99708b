#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/text.h"
#include "history/delta.h"

namespace tracevic::history {
namespace {

using Quality = LineMatch::Quality;

constexpr int kNeighbours = 3;
constexpr size_t kShortlist = 8;
// Lines of the same hunk this near to the expected place are compared even if they share no name.
constexpr int kNearby = 12;
// How far around the expected place a split line, or a rival for the match, is looked for.
constexpr int kSearchRadius = 200;
// In a huge change, lines further than this from the expected place are not searched, and of those that share names
// with the line only so many are compared with it.
constexpr int kFurthest = 50'000;
constexpr size_t kMostCompared = 2048;

struct Run {
  int begin, end;

  bool holds(int index) const { return index >= begin && index < end; }
  Run around(int index, int radius) const {
    return {std::max(begin, index - radius), std::min(end, index + radius + 1)};
  }
};

Run run_of(const Side& side, int hunk) {
  return {side.starts[hunk], side.starts[hunk + 1]};
}

/// Whether two lines differ only in their names, as after renaming.
bool same_shape(std::span<const lang::Token> a, std::span<const lang::Token> b) {
  return a.size() >= 4 && std::ranges::equal(a, b, [](lang::Token x, lang::Token y) {
           return x == y ||
                  (lang::class_of(x) == lang::TokenClass::kName && lang::class_of(y) == lang::TokenClass::kName);
         });
}

/// Whether a line holds only a part of a statement, going by its parentheses and its end.
bool is_partial(const lang::Lines& lines, int line) {
  const std::string_view text = trim(lines.text(line));
  return std::ranges::count(text, '(') != std::ranges::count(text, ')') ||
         text.find_first_of(",=&|+?", text.size() - 1) != std::string_view::npos;
}

float line_similarity(const lang::Lines& a, int i, const lang::Lines& b, int j) {
  if (a.hash(i) == b.hash(j)) return 1;
  const float shared = similarity(a.tokens(i), b.tokens(j));
  if (same_shape(a.tokens(i), b.tokens(j))) return 0.35F + 0.64F * shared;
  if (shared < 0.25F) return shared;
  // Where a statement is wrapped differently, the shorter line is a piece of it and is judged as such.
  const float own = lang::total_weight(a.tokens(i));
  const float other = lang::total_weight(b.tokens(j));
  const bool is_piece = std::min(own, other) >= 1.5F && (own < other ? is_partial(a, i) : is_partial(b, j));
  return std::min(0.99F,
                  is_piece ? std::max(shared, 0.8F * shared * (own + other) / 2 / std::min(own, other)) : shared);
}

class Matcher {
 public:
  Matcher(const Side& own, int index, const Side& searched, Reach reach)
      : own_(own.lines),
        index_(index),
        side_(searched),
        searched_(searched.lines),
        reach_(reach),
        own_run_(run_of(own, own.hunk_of(index))),
        home_(reach == Reach::kSameDelta ? run_of(searched, own.hunk_of(index)) : Run{0, 0}),
        expected_(home_.begin + static_cast<int>(int64_t{index - own_run_.begin} * (home_.end - home_.begin) /
                                                 (own_run_.end - own_run_.begin))) {}

  LineMatch match() const {
    if (own_.tokens(index_).empty()) return match_layout();
    LineMatch best;
    float best_context = 0;
    for (const auto& [likeness, line] : shortlist()) {
      const float context = context_of(line);
      const float score = likeness + 0.6F * context + (home_.holds(line) ? 0.15F : 0);
      if (score <= best.score) continue;
      best = {Quality::kNone, line, likeness, score, home_.holds(line)};
      best_context = context;
    }
    if (best.similarity < 1 || !best.in_place) {
      if (const int line = rewrapped(); line >= 0) return {Quality::kSame, line, 1, 2, true};
    }
    if (best.index >= 0) best.quality = judge(best, best_context);
    return best;
  }

 private:
  /// A blank line or a lone brace has no tokens to go by.
  LineMatch match_layout() const {
    const Run near = home_.around(expected_, kNearby);
    for (int line = near.begin; line < near.end; ++line) {
      if (trim(searched_.text(line)) == trim(own_.text(index_))) return {Quality::kSame, line, 1, 1, true};
    }
    return {};
  }

  /// The lines that are worth comparing; of too many, the equal and the nearest.
  std::vector<int> comparable() const {
    const uint64_t signature = own_.signature(index_);
    const int bits = std::popcount(signature);
    const Run near = home_.around(expected_, kNearby);
    const Run searched = Run{0, searched_.size()}.around(expected_, kFurthest);
    std::vector<int> lines;
    for (int line = searched.begin; line < searched.end; ++line) {
      if (searched_.hash(line) != own_.hash(index_) && !near.holds(line)) {
        const uint64_t shared = signature & searched_.signature(line);
        if (shared == 0 || 4 * std::popcount(shared) < bits + std::popcount(searched_.signature(line))) continue;
      }
      if (!searched_.tokens(line).empty()) lines.push_back(line);
    }
    if (lines.size() <= kMostCompared) return lines;
    std::ranges::nth_element(lines, lines.begin() + kMostCompared, {}, [&](int line) {
      return 2 * std::abs(line - expected_) + (line < expected_ ? 1 : 0) +
             (searched_.hash(line) == own_.hash(index_) ? 0 : 4 * kFurthest);
    });
    lines.resize(kMostCompared);
    return lines;
  }

  /// The most similar lines, with their similarities. Among equals, those whose next line agrees too come first.
  std::vector<std::pair<float, int>> shortlist() const {
    std::vector<std::tuple<float, float, int>> found;
    for (const int line : comparable()) {
      const float likeness = line_similarity(own_, index_, searched_, line);
      float promise =
          likeness + (home_.holds(line) ? 0.2F : 0) - 1e-6F * static_cast<float>(std::abs(line - expected_));
      for (const int step : {-1, 1}) {
        const bool both = own_run_.holds(index_ + step) && Run{0, searched_.size()}.holds(line + step);
        if (both && own_.hash(index_ + step) == searched_.hash(line + step)) promise += 0.1F;
      }
      found.emplace_back(-promise, likeness, line);
    }
    const auto end = found.begin() + std::min(kShortlist, found.size());
    std::partial_sort(found.begin(), end, found.end());
    std::vector<std::pair<float, int>> best;
    for (auto place = found.begin(); place != end; ++place) best.emplace_back(std::get<1>(*place), std::get<2>(*place));
    return best;
  }

  /// From 0 to 1: how well the lines around agree. Code is often moved from a block's edge, so the better side counts
  /// most.
  float context_of(int line) const {
    const Run run = run_of(side_, side_.hunk_of(line));
    std::array<float, 2> sides{};
    for (const int step : {-1, 1}) {
      int i = index_;
      int j = line;
      for (int taken = 0; taken < kNeighbours; ++taken) {
        do i += step;
        while (own_run_.holds(i) && own_.tokens(i).empty());
        do j += step;
        while (run.holds(j) && searched_.tokens(j).empty());
        // Past both edges of one hunk lie the same unchanged lines.
        const bool shared_edge = home_.holds(line) && !own_run_.holds(i) && !run.holds(j);
        const float agreement = own_run_.holds(i) && run.holds(j) ? line_similarity(own_, i, searched_, j)
                                : shared_edge                     ? 1
                                                                  : 0;
        sides[step > 0 ? 1 : 0] += agreement / kNeighbours;
      }
    }
    return 0.7F * std::max(sides[0], sides[1]) + 0.3F * std::min(sides[0], sides[1]);
  }

  /// If the line's tokens stand in the old hunk with only the line breaks changed, the line that holds most of them.
  int rewrapped() const {
    const Run near = home_.around(expected_, kSearchRadius);
    if (near.begin >= near.end) return -1;
    const std::span<const lang::Token> line = own_.tokens(index_);
    const std::span<const lang::Token> own = own_.tokens(own_run_.begin, own_run_.end);
    const std::span<const lang::Token> old = searched_.tokens(near.begin, near.end);
    for (auto at = old.begin(); (at = std::search(at, old.end(), line.begin(), line.end())) != old.end(); ++at) {
      const lang::Token* first = &*at;
      const lang::Token* end = first + line.size();
      int best = -1;
      float most = 0;
      bool starts_well = first != old.data() && line.data() != own.data() && first[-1] == line.data()[-1];
      bool ends_well =
          end != old.data() + old.size() && &line.back() != &own.back() && *end == line.data()[line.size()];
      for (int other = near.begin; other < near.end; ++other) {
        const std::span<const lang::Token> tokens = searched_.tokens(other);
        const lang::Token* from = std::max(first, tokens.data());
        const lang::Token* to = std::min(end, tokens.data() + tokens.size());
        if (from >= to) continue;
        starts_well |= tokens.data() == first;
        ends_well |= tokens.data() + tokens.size() == end;
        if (const float weight = lang::total_weight({from, to}); weight > most)
          std::tie(best, most) = std::pair(other, weight);
      }
      if (starts_well && ends_well) return best;
    }
    return -1;
  }

  /// Whether another new line continues `line` clearly better, so that ours is at most modelled on it.
  bool has_rival(const LineMatch& match) const {
    if (is_partial(own_, index_) && match.in_place) return false;  // Its rival may be the rest of its statement.
    const Run near = own_run_.around(index_, kSearchRadius);
    for (int other = near.begin; other < near.end; ++other) {
      if (other == index_ || (own_.signature(other) & searched_.signature(match.index)) == 0) continue;
      if (line_similarity(own_, other, searched_, match.index) > std::max(0.75F, match.similarity + 0.1F)) return true;
    }
    return false;
  }

  Quality judge(const LineMatch& match, float context) const {
    const float likeness = match.similarity;
    // What a match tells by itself: "return 0;" is everywhere, and a call with three arguments is not.
    const float weight = lang::total_weight(own_.tokens(index_)) - (reach_ == Reach::kOtherDelta ? 2.5F : 0);
    const float needed_context = reach_ == Reach::kOtherDelta ? 0.5F : 0.35F;
    const bool convincing = match.in_place ? likeness >= 0.55F || (likeness >= 0.3F && context >= 0.5F)
                                           : (likeness == 1 && weight >= 2.5F) || (likeness >= 0.75F && weight >= 5) ||
                                                 (likeness >= 0.55F && context >= needed_context);
    if (convincing && likeness == 1) return Quality::kSame;
    if (convincing && !has_rival(match)) return Quality::kSimilar;
    const bool plausible = match.in_place ? likeness >= 0.2F || context >= 0.7F : likeness >= 0.6F && weight >= 2.5F;
    return convincing || plausible ? Quality::kGuess : Quality::kNone;
  }

  const lang::Lines& own_;
  int index_;
  const Side& side_;
  const lang::Lines& searched_;
  Reach reach_;
  Run own_run_;
  Run home_;      // The searched side's lines in the same hunk.
  int expected_;  // The place in `home_` that answers to the line's place in its own run.
};

}  // namespace

float similarity(std::span<const lang::Token> a, std::span<const lang::Token> b) {
  // Only the first 64 tokens of `b` can be claimed, one bit each.
  const size_t claimable = std::min<size_t>(b.size(), 64);
  uint64_t claimed = 0;
  float shared = 0;
  for (const lang::Token token : a) {
    for (size_t j = 0; j < claimable; ++j) {
      if (b[j] != token || (claimed >> j & 1U) != 0) continue;
      claimed |= uint64_t{1} << j;
      shared += lang::token_weight(token);
      break;
    }
  }
  return shared > 0 ? 2 * shared / (lang::total_weight(a) + lang::total_weight(b)) : 0;
}

LineMatch match_line(const Side& own, int index, const Side& searched, Reach reach) {
  return Matcher(own, index, searched, reach).match();
}

}  // namespace tracevic::history
