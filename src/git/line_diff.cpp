#include "git/line_diff.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>

#include "git/common_ends.h"

// libgit2 installs no header for xdiff, so what is used of it is declared here. These members have kept their places
// in every release. `unused` holds the zeros for those that follow them, whose number differs.
extern "C" {
struct XdiffText {
  const char* bytes;
  size_t size;
};
struct XdiffOptions {
  unsigned long flags = 1UL << 23U;  // XDF_INDENT_HEURISTIC, which is git's default.
  void* unused[8] = {};
};
struct XdiffEmitter {
  long context[5] = {};
  int (*on_hunk)(long old_start, long old_count, long new_start, long new_count, void* data);
};
struct XdiffOutput {
  void* data;
  void* unused[4] = {};
};
int xdl_diff(XdiffText*, XdiffText*, const XdiffOptions*, const XdiffEmitter*, XdiffOutput*);
int git_allocator_global_init();
// See cmake/xdiff.cmake. A failure shows in what xdl_diff returns.
void __wrap_git_error_set(int, const char*, ...) {}
void __wrap_git_error_set_oom() {}
}

namespace tracevic::git {
namespace {

// Unchanged bytes kept around a change, so that xdiff can slide a hunk to where git would put it.
constexpr size_t kMargin = 200;
// An identical stretch at least this long may be cut out of the middle.
constexpr size_t kShortestCut = 768;
// xdiff's time can grow faster than its input, so it is given at most this many lines at once.
constexpr int32_t kMostLinesAtOnce = 250'000;
constexpr size_t kProbeSize = 128;
constexpr size_t kBlock = 64;

/// The start of the line that holds `offset`.
size_t line_start(std::string_view text, size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

/// The start of the line after the one that holds `offset`.
size_t next_line(std::string_view text, size_t offset) {
  const size_t newline = text.find('\n', offset);
  return newline == std::string_view::npos ? text.size() : newline + 1;
}

/// Whole lines of one text, and the number of the first.
struct Region {
  std::string_view text;
  int32_t line = 0;

  /// Drops the lines before `target`, and returns the `count` lines from there.
  std::string_view take(int32_t target, int32_t count) {
    for (; line < target; ++line) text.remove_prefix(next_line(text, 0));
    size_t size = 0;
    for (int32_t taken = 0; taken < count; ++taken) size = next_line(text, size);
    return text.substr(0, size);
  }
};

/// Bytes that are the same in both texts.
struct Stretch {
  size_t old_start, new_start, size;
};

/// Finds a long stretch that is the same in both texts, so that xdiff need not read it. A stretch that has shifted by
/// more than its own length may be a moved block, which a shortest diff would not keep, so it does not count.
std::optional<Stretch> find_stretch(std::string_view before, std::string_view after) {
  if (std::min(before.size(), after.size()) < kShortestCut + 2 * kMargin) return std::nullopt;
  for (const size_t eighths : {4, 2, 6, 3, 5}) {
    const size_t probe = before.size() * eighths / 8;
    const void* hit = memmem(after.data(), after.size(), &before[probe], kProbeSize);
    if (hit == nullptr) continue;
    const size_t match = static_cast<const char*>(hit) - after.data();
    const size_t back = common_tail(before.substr(0, probe), after.substr(0, match));
    const size_t size = back + common_head(before.substr(probe), after.substr(match));
    const auto distance = [](size_t a, size_t b) { return a > b ? a - b : b - a; };
    const size_t shift = std::min(distance(probe, match), distance(before.size() - probe, after.size() - match));
    if (size >= kShortestCut + shift) return Stretch{probe - back, match - back, size};
  }
  return std::nullopt;
}

void run_xdiff(Region before, Region after, std::vector<TextHunk>& hunks) {
  [[maybe_unused]] static const int once = git_allocator_global_init();
  XdiffText old_text{before.text.data(), before.text.size()};
  XdiffText new_text{after.text.data(), after.text.size()};
  const XdiffOptions options;
  const XdiffEmitter emitter{.on_hunk = [](long old_start, long old_count, long new_start, long new_count, void* list) {
    static_cast<std::vector<Hunk>*>(list)->push_back({static_cast<int32_t>(old_start), static_cast<int32_t>(old_count),
                                                      static_cast<int32_t>(new_start),
                                                      static_cast<int32_t>(new_count)});
    return 0;
  }};
  std::vector<Hunk> found;
  XdiffOutput output{&found};
  if (xdl_diff(&old_text, &new_text, &options, &emitter, &output) != 0) throw std::bad_alloc();
  const int32_t old_base = before.line;
  const int32_t new_base = after.line;
  for (Hunk hunk : found) {
    hunk.old_start += old_base;
    hunk.new_start += new_base;
    hunks.push_back({hunk, before.take(hunk.old_start, hunk.old_count), after.take(hunk.new_start, hunk.new_count)});
  }
}

/// Cuts huge regions at the same share of their lines. The hunks are right, but may not be the fewest.
void diff_in_pieces(Region before, Region after, std::vector<TextHunk>& hunks) {
  if (before.text.size() + after.text.size() <= kMostLinesAtOnce) return run_xdiff(before, after, hunks);
  const int64_t old_lines = count_lines(before.text);
  const int64_t new_lines = count_lines(after.text);
  const int64_t pieces = 1 + (old_lines + new_lines) / kMostLinesAtOnce;
  if (pieces == 1) return run_xdiff(before, after, hunks);
  const auto piece_of = [&](Region& rest, int32_t first, int64_t lines, int64_t piece) {
    const auto start = static_cast<int32_t>(first + lines * piece / pieces);
    return Region{rest.take(start, static_cast<int32_t>(first + lines * (piece + 1) / pieces) - start), start};
  };
  const int32_t old_first = before.line;
  const int32_t new_first = after.line;
  for (int64_t piece = 0; piece < pieces; ++piece)
    run_xdiff(piece_of(before, old_first, old_lines, piece), piece_of(after, new_first, new_lines, piece), hunks);
}

/// Diffs regions whose common start and end are already cut down to the margin.
void diff_regions(Region before, Region after, std::vector<TextHunk>& hunks) {
  if (const std::optional<Stretch> stretch = find_stretch(before.text, after.text)) {
    const std::string_view same = before.text.substr(stretch->old_start, stretch->size);
    const size_t begin = next_line(same, kMargin);
    const size_t end = line_start(same, same.size() - kMargin);
    if (begin < end) {
      const size_t known = hunks.size();
      diff_regions({before.text.substr(0, stretch->old_start + begin), before.line},
                   {after.text.substr(0, stretch->new_start + begin), after.line}, hunks);
      const int32_t skipped = count_lines(before.text.substr(0, stretch->old_start + end));
      const int32_t shift =
          hunks.size() > known ? hunks.back().new_end() - hunks.back().old_end() : after.line - before.line;
      diff_regions({before.text.substr(stretch->old_start + end), before.line + skipped},
                   {after.text.substr(stretch->new_start + end), before.line + skipped + shift}, hunks);
      return;
    }
  }
  diff_in_pieces(before, after, hunks);
}

}  // namespace

int32_t count_lines(std::string_view text) {
  int32_t lines = text.empty() || text.back() == '\n' ? 0 : 1;
  // Blocks of a fixed size, which compilers turn into vector code.
  for (; text.size() >= 2 * kBlock; text.remove_prefix(2 * kBlock)) {
    uint8_t found = 0;
    for (size_t i = 0; i < 2 * kBlock; ++i) found += text[i] == '\n' ? 1 : 0;
    lines += found;
  }
  return lines + static_cast<int32_t>(std::ranges::count(text, '\n'));
}

std::vector<TextHunk> diff_lines(std::string_view before, std::string_view after) {
  if (before == after) return {};
  if (before.empty() || after.empty()) return {{{0, count_lines(before), 0, count_lines(after)}, before, after}};
  const size_t same_head = common_head(before, after);
  const size_t head = line_start(before, same_head - std::min(same_head, kMargin));
  const size_t same_tail = common_tail(before.substr(same_head), after.substr(same_head));
  const size_t tail = same_tail <= kMargin ? 0 : before.size() - next_line(before, before.size() - same_tail + kMargin);
  const int32_t line = count_lines(before.substr(0, head));
  std::vector<TextHunk> hunks;
  diff_regions({before.substr(head, before.size() - head - tail), line},
               {after.substr(head, after.size() - head - tail), line}, hunks);
  return hunks;
}

}  // namespace tracevic::git
