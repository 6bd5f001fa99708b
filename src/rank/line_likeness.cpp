#include "rank/line_likeness.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "base/text.h"
#include "git/line_diff.h"

namespace tracevic {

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
  std::vector<TextHunk> hunks = diff_lines(before, after);
  hunks.push_back({{.new_start = static_cast<int32_t>(lines.size())}});
  SharedRun best;
  SharedRun run;
  for (const Hunk& hunk : hunks) {
    run.count = hunk.new_start - run.new_start;
    for (const std::string_view line : std::span(lines).subspan(run.new_start, run.count))
      run.weight += weight_of(line);
    if (run.count > 0 && run.weight >= best.weight) best = run;
    run = {hunk.old_end(), hunk.new_end()};
  }
  return best;
}

}  // namespace tracevic
