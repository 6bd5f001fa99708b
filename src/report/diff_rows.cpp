#include "report/diff_rows.h"

#include <algorithm>

#include "base/text.h"
#include "git/line_diff.h"
#include "report/printable.h"

namespace tracevic::report {
namespace {

constexpr size_t kLongestLine = 400;
constexpr size_t kTabWidth = 4;

struct Row {
  char sign;
  int old_line, new_line;
  std::string_view text;
};

std::vector<Row> all_rows(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = split(before, '\n');
  const std::vector<std::string_view> new_lines = split(after, '\n');
  std::vector<Row> rows;
  int old_line = 0;
  int new_line = 0;
  const auto keep_until = [&](size_t end) {
    for (; old_line < end; ++old_line) rows.push_back({' ', old_line + 1, ++new_line, old_lines[old_line]});
  };
  for (const git::TextHunk& hunk : git::diff_lines(before, after)) {
    keep_until(hunk.old_start);
    for (; old_line < hunk.old_end(); ++old_line) rows.push_back({'-', old_line + 1, 0, old_lines[old_line]});
    for (; new_line < hunk.new_end(); ++new_line) rows.push_back({'+', 0, new_line + 1, new_lines[new_line]});
  }
  keep_until(old_lines.size());
  return rows;
}

}  // namespace

std::string shown_code(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::string spaced;
  for (const char letter : line.substr(0, 4 * kLongestLine))
    spaced.append(letter == '\t' ? kTabWidth - spaced.size() % kTabWidth : 1, letter == '\t' ? ' ' : letter);
  return printable(spaced, kLongestLine);
}

Json diff_rows(git::Repository& repository, const git::Change& change, const RowChoice& choice) {
  const auto read = [&](const git::ObjectId& id) {
    return id ? repository.blob(id) : std::make_shared<const std::string>();
  };
  const git::BlobPtr before = read(change.before);
  const git::BlobPtr after = read(change.after);
  Json file{{"path", printable(change.path)}, {"rows", Json::array()}, {"cut", true}};
  if (!before || !after || git::is_binary(*before) || git::is_binary(*after)) return file;

  const std::vector<Row> rows = all_rows(*before, *after);
  int next = 0;
  for (int i = 0; i < std::ssize(rows); ++i) {
    if ((!choice.changes || rows[i].sign == ' ') && std::ranges::count(choice.old_lines, rows[i].old_line) == 0 &&
        std::ranges::count(choice.new_lines, rows[i].new_line) == 0)
      continue;
    for (next = std::max(next, i - choice.context); next <= i + choice.context && next < std::ssize(rows); ++next) {
      if (file["rows"].size() == choice.most) return file;
      const Row& row = rows[next];
      file["rows"].push_back(Json::array({std::string(1, row.sign), row.old_line, row.new_line, shown_code(row.text)}));
    }
  }
  file["cut"] = false;
  return file;
}

}  // namespace tracevic::report
