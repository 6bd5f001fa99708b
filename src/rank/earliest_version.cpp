#include "rank/earliest_version.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "rank/line_likeness.h"

namespace tracevic {
namespace {

constexpr double kLeastEditRatio = 0.75;

/// The old line that the new `line` is an edit of; the nearest of equals. `removed` are the delta's, without space.
std::optional<int> edited_from(const Delta& delta, std::span<const std::string_view> removed, int line) {
  const int index = delta.added_index(delta.place_of(line).hunk, line);
  const std::string text(trim(without_space(delta.added().lines.text(index))));
  std::optional<int> likest;
  std::pair<double, int> best{kLeastEditRatio, 1};
  for (int i = 0; i < removed.size(); ++i) {
    if (2.0 * std::min(text.size(), removed[i].size()) < best.first * (text.size() + removed[i].size())) continue;
    const int old = delta.old_line_of(i);
    const std::pair score{edit_ratio(text, removed[i]), -std::abs(old - line)};
    if (score > best) std::tie(likest, best) = std::pair(old, score);
  }
  return likest;
}

}  // namespace

void go_to_earliest_versions(History& history, std::vector<Blamed>& lines) {
  // The newest commit goes first, so that the lines that meet in an older one take the next step together.
  std::map<std::tuple<int64_t, ObjectId, std::string>, std::vector<size_t>, std::greater<>> waiting;
  const auto wait = [&](size_t i) {
    if (lines[i].delta) waiting[{lines[i].commit->commit_time, lines[i].commit->id, lines[i].path}].push_back(i);
  };
  for (size_t i = 0; i < lines.size(); ++i) wait(i);
  while (!waiting.empty()) {
    const std::vector<size_t> group = std::move(waiting.extract(waiting.begin()).mapped());
    const Blamed change = lines[group.front()];
    const std::string bare = without_space(change.delta->removed_text());
    const std::vector<std::string_view> removed = split(bare, '\n');
    std::vector<size_t> edited;
    std::vector<int> old_lines;
    for (const size_t i : group) {
      const std::optional<int> old = edited_from(*change.delta, removed, lines[i].line);
      if (!old) continue;
      edited.push_back(i);
      old_lines.push_back(*old);
    }
    std::vector<Blamed> earlier = blame(history, change.commit->first_parent(), change.old_path, old_lines, {});
    for (size_t i = 0; i < edited.size(); ++i) {
      lines[edited[i]] = std::move(earlier[i]);
      wait(edited[i]);
    }
  }
}

}  // namespace tracevic
