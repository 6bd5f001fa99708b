#include "baselines/line_likeness.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "git/line_diff.h"

namespace tracevic::baselines {
namespace {

// A line's counterpart is looked for this far from the place in the old hunk that answers to its own.
constexpr int kReach = 10;
// A line outside the hunk must share this many letter pairs.
constexpr int kLeastPairsElsewhere = 10;

/// A line's pairs of neighbouring letters, sorted. Case is ignored, and any space is like the line's ends.
using Pairs = std::vector<uint16_t>;

Pairs pairs_of(std::string_view line) {
  Pairs pairs;
  uint16_t pair = 0;
  for (const unsigned char letter : std::string(line.substr(0, kLongestComparedLine)) + ' ') {
    pair = pair << 8U | (std::isspace(letter) != 0 ? 0 : std::tolower(letter));
    if (pair != 0) pairs.push_back(pair);
  }
  std::ranges::sort(pairs);
  return pairs;
}

int shared_pairs(const Pairs& a, const Pairs& b) {
  int shared = 0;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const int order = *x - *y;
    shared += order == 0 ? 1 : 0;
    x += order <= 0 ? 1 : 0;
    y += order >= 0 ? 1 : 0;
  }
  return shared;
}

/// Matches a hunk's lines without crossings. The surest match is settled first and narrows the choice of the rest. It
/// also uses up the old line's pairs, so that a line is matched again only for what is left of it.
class HunkMatcher {
 public:
  HunkMatcher(std::span<const std::string_view> before, std::span<const std::string_view> after)
      : before_(before.size()), after_(after.size()), options_(after.size()) {
    std::ranges::transform(before, before_.begin(), pairs_of);
    std::ranges::transform(after, after_.begin(), pairs_of);
    for (int line = 0; line < after_.size(); ++line) {
      for (int old = std::max(0, expected(line) - kReach); old <= expected(line) + kReach && old < before_.size();
           ++old)
        options_[line].emplace_back(old, score(line, old));
    }
  }

  /// The old line of each new line that has one. Only those from `first` to `last` are sure to be looked at.
  std::vector<std::optional<int>> match(int first, int last) {
    std::vector<std::optional<int>> matches(after_.size());
    std::vector<std::pair<Range, Range>> open{
        {{0, static_cast<int>(before_.size()) - 1}, {0, static_cast<int>(after_.size()) - 1}}};
    while (!open.empty()) {
      const auto [olds, news] = open.back();
      open.pop_back();
      Choice surest;
      for (int line = news.first; line <= news.last && news.first <= last && news.last >= first; ++line) {
        if (const Choice choice = choose(line, olds); choice.certainty > surest.certainty) surest = choice;
      }
      if (surest.certainty == 0) continue;
      matches[surest.line] = surest.old_line;
      use_up(surest, news);
      open.push_back({{surest.old_line, olds.last}, {surest.line + 1, news.last}});
      open.push_back({{olds.first, surest.old_line}, {news.first, surest.line - 1}});
    }
    return matches;
  }

 private:
  struct Range {
    int first, last;
  };
  struct Choice {
    int line = 0, old_line = 0, certainty = 0;
  };

  int expected(int line) const { return static_cast<int>((2 * line + 1) * before_.size() / (2 * after_.size())); }
  int score(int line, int old) const {
    return shared_pairs(after_[line], before_[old]) * (1000 - std::abs(old - expected(line)));
  }

  Choice choose(int line, Range olds) const {
    Choice choice{line};
    int best = 0;
    int second = 0;
    for (const auto& [old, likeness] : options_[line]) {
      if (old < olds.first || old > olds.last) continue;
      if (likeness > best) choice.old_line = old;
      second = std::max(second, std::min(best, likeness));
      best = std::max(best, likeness);
    }
    choice.certainty = 2 * best - second;
    return choice;
  }

  void use_up(const Choice& settled, Range news) {
    Pairs left;
    std::ranges::set_difference(before_[settled.old_line], after_[settled.line], std::back_inserter(left));
    before_[settled.old_line] = std::move(left);
    for (int line = news.first; line <= news.last; ++line) {
      for (auto& [old, likeness] : options_[line]) likeness = old == settled.old_line ? score(line, old) : likeness;
    }
  }

  std::vector<Pairs> before_, after_;
  std::vector<std::vector<std::pair<int, int>>> options_;  // For each new line, old lines and their scores.
};

std::optional<int> likest_anywhere(std::span<const Pairs> before, const Pairs& pairs, int line) {
  std::optional<int> likest;
  std::pair<int, int> best{kLeastPairsElsewhere, INT32_MIN};
  for (int old = 0; old < before.size(); ++old) {
    const std::pair score{shared_pairs(pairs, before[old]), -std::abs(old - line)};
    if (score >= best) std::tie(likest, best) = std::pair(old, score);
  }
  return likest;
}

}  // namespace

std::string without_space(std::string_view text) {
  std::string bare(text.size(), '\0');
  size_t size = 0;
  for (const char letter : text) {
    bare[size] = letter;
    size += letter == ' ' || letter == '\t' || letter == '\r' || letter == '\f' || letter == '\v' ? 0 : 1;
  }
  bare.resize(size);
  if (!text.empty() && !text.ends_with('\n')) bare += '\n';
  return bare;
}

double edit_ratio(std::string_view a, std::string_view b) {
  a = a.substr(0, kLongestComparedLine);
  b = b.substr(0, kLongestComparedLine);
  std::vector<int> common(b.size() + 1);
  for (const char letter : a) {
    for (int diagonal = 0, j = 0; j < b.size(); ++j)
      diagonal = std::exchange(common[j + 1], letter == b[j] ? diagonal + 1 : std::max(common[j], common[j + 1]));
  }
  return a == b ? 1 : 2.0 * common.back() / static_cast<double>(a.size() + b.size());
}

int weight_of(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, [](unsigned char letter) { return std::isalnum(letter); }));
}

SharedRun weightiest_shared_run(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> lines = split(after, '\n');
  std::vector<git::TextHunk> hunks = git::diff_lines(before, after);
  hunks.push_back({{.new_start = static_cast<int32_t>(lines.size())}});
  SharedRun best;
  SharedRun run;
  for (const git::Hunk& hunk : hunks) {
    run.count = hunk.new_start - run.new_start;
    for (const std::string_view line : std::span(lines).subspan(run.new_start, run.count))
      run.weight += weight_of(line);
    if (run.count > 0 && run.weight >= best.weight) best = run;
    run = {hunk.old_end(), hunk.new_end()};
  }
  return best;
}

std::vector<std::optional<int>> guess_old_lines(std::span<const std::string_view> before,
                                                std::span<const std::string_view> after, const git::Hunk& hunk,
                                                std::span<const int> lines) {
  const auto [first, last] = std::ranges::minmax(lines);
  const std::vector<std::optional<int>> matches =
      HunkMatcher(before.subspan(hunk.old_start, hunk.old_count), after.subspan(hunk.new_start, hunk.new_count))
          .match(first - hunk.new_start, last - hunk.new_start);
  std::vector<Pairs> all;
  std::vector<std::optional<int>> guesses;
  for (const int line : lines) {
    const std::optional<int> near = matches[line - hunk.new_start];
    if (!near && all.empty()) std::ranges::transform(before, std::back_inserter(all), pairs_of);
    guesses.push_back(near ? hunk.old_start + *near : likest_anywhere(all, pairs_of(after[line]), line));
  }
  return guesses;
}

}  // namespace tracevic::baselines
