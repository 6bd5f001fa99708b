#include "dossier/diffs.h"

#include <algorithm>

#include "base/keep_best.h"
#include "base/text.h"
#include "git/line_diff.h"
#include "git/path.h"

namespace tracevic::dossier {
namespace {

constexpr size_t kLongestRow = 240;
constexpr size_t kMostOtherFiles = 4;
constexpr size_t kHeadingBytes = 32;  // Of a hunk.
constexpr size_t kReach = 3;
constexpr size_t kCommitBytes = 120;
// The share of a row's weight that the next one gets. A change is worth more than unchanged code.
constexpr float kLentToChange = 0.9F, kLentToContext = 0.62F;
constexpr float kCentralShare = 0.75F;
constexpr float kLeastWeight = 0.07F;

using Row = WeighedDiff::Row;

size_t bytes_of(std::string_view line) {
  constexpr size_t kSignAndIndent = 5;
  return std::min(trim(line).size(), kLongestRow) + kSignAndIndent;
}

void lend_weight(std::vector<Row>& rows) {
  const auto lend = [](const Row& from, Row& to) {
    to.weight = std::max(to.weight, from.weight * (to.sign == ' ' ? kLentToContext : kLentToChange));
  };
  for (size_t i = 1; i < rows.size(); ++i) lend(rows[i - 1], rows[i]);
  for (size_t i = rows.size(); i-- > 1;) lend(rows[i], rows[i - 1]);
}

/// For each row of each diff, whether it is shown.
std::vector<std::vector<bool>> choose_rows(const std::vector<WeighedDiff>& diffs, float heaviest, size_t bytes) {
  std::vector<std::vector<bool>> chosen(diffs.size());
  std::vector<std::pair<size_t, size_t>> order;
  for (size_t file = 0; file < diffs.size(); ++file) {
    chosen[file].resize(diffs[file].rows.size());
    for (size_t row = 0; row < diffs[file].rows.size(); ++row) {
      if (diffs[file].rows[row].weight > std::min(kLeastWeight, heaviest / 4)) order.emplace_back(file, row);
    }
  }
  keep_best(order, bytes, [&](const auto& place) { return diffs[place.first].rows[place.second].weight; });
  size_t used = 0;
  for (const auto& place : order) {
    const size_t file = place.first, row = place.second;
    std::vector<bool>& shown = chosen[file];
    const size_t first = row - std::min(row, kReach), end = std::min(row + kReach + 1, shown.size());
    const auto is_shown = [&](size_t from, size_t to) {
      return std::count(shown.begin() + from, shown.begin() + to, true) > 0;
    };
    if (shown[row]) continue;
    // A row joins a hunk that is near, or starts one with a row on each side. Single rows say too little.
    const bool joins_above = is_shown(first, row), joins_below = is_shown(row, end);
    const bool is_alone = !joins_above && !joins_below;
    size_t low = is_alone ? row - std::min<size_t>(row, 1) : row, high = is_alone ? std::min(row + 1, end - 1) : row;
    while (joins_above && !shown[low - 1]) --low;
    while (joins_below && !shown[high + 1]) ++high;
    used += is_alone ? kHeadingBytes : 0;
    for (size_t i = low; i <= high; ++i) used += bytes_of(diffs[file].rows[i].text);
    if (joins_above && joins_below) used -= kHeadingBytes;
    if (used > bytes && place != order.front()) break;
    std::fill(shown.begin() + low, shown.begin() + high + 1, true);
  }
  return chosen;
}

Dossier::File shown_part(const WeighedDiff& diff, const std::vector<bool>& shown, float heaviest_of_all) {
  Dossier::File file{diff.change.path, diff.old_path, !diff.change.before, {}, diff.changes};
  float heaviest = 0;  // A hunk is named for the definition of its heaviest row.
  for (size_t i = 0; i < shown.size(); ++i) {
    if (!shown[i]) continue;
    const Row& row = diff.rows[i];
    if (i == 0 || !shown[i - 1]) {
      file.hunks.emplace_back();
      heaviest = 0;
    }
    Dossier::Hunk& hunk = file.hunks.back();
    if (const lang::Definition* around = row.weight > heaviest ? diff.definition_of(row) : nullptr) {
      hunk.function = clipped(around->name, kLongestRow);
      heaviest = row.weight;
    }
    hunk.is_central |= row.weight >= kCentralShare * heaviest_of_all;
    const std::string_view text = row.text.substr(0, row.text.find_last_not_of(" \t\r") + 1);
    hunk.rows.push_back({row.sign, row.old_line, row.new_line, clipped(text, kLongestRow)});
    file.lines_cut -= row.sign == ' ' ? 0 : 1;
  }
  return file;
}

/// Without the lines that only say who handled the commit, and without runs of blank lines.
std::string without_sign_offs(std::string_view message) {
  std::string kept;
  for (const std::string_view line : split(message, '\n')) {
    const std::string key = to_lower(trim(line.substr(0, line.find(':'))));
    const bool is_sign_off = line.find(':') != std::string_view::npos && key.find(' ') == std::string::npos &&
                             (key.ends_with("-by") || key.ends_with("-id") || key == "cc");
    if (!is_sign_off && !(trim(line).empty() && kept.ends_with("\n\n"))) kept.append(line).append("\n");
  }
  return std::string(trim(kept));
}

}  // namespace

WeighedDiff::WeighedDiff(git::Repository& repository, history::SharedParses& parses, git::Change file, std::string from)
    : change(std::move(file)), old_path(std::move(from)) {
  const auto read = [&](const git::ObjectId& id) { return id ? repository.blob(id) : std::make_shared<std::string>(); };
  before_ = read(change.before);
  after_ = read(change.after);
  if (!before_ || !after_ || git::is_binary(*before_) || git::is_binary(*after_)) return;
  const lang::Language& language = lang::language_for(change.path);
  if (change.before) old_outline_ = parses.outline_of(repository, change.before, language);
  if (change.after) new_outline_ = parses.outline_of(repository, change.after, language);

  const std::vector<std::string_view> olds = split(*before_, '\n'), news = split(*after_, '\n');
  const auto add = [&](char sign) {
    if (sign != '+') old_rows_.push_back(static_cast<int>(rows.size()));
    if (sign != '-') new_rows_.push_back(static_cast<int>(rows.size()));
    const int old_line = sign == '+' ? 0 : static_cast<int>(old_rows_.size());
    const int new_line = sign == '-' ? 0 : static_cast<int>(new_rows_.size());
    rows.push_back({sign, old_line, new_line, sign == '+' ? news[new_line - 1] : olds[old_line - 1]});
    changes += sign == ' ' ? 0 : 1;
  };
  for (const git::TextHunk& hunk : git::diff_lines(*before_, *after_)) {
    while (std::ssize(old_rows_) < hunk.old_start) add(' ');
    while (std::ssize(old_rows_) < hunk.old_end()) add('-');
    while (std::ssize(new_rows_) < hunk.new_end()) add('+');
  }
  while (old_rows_.size() < olds.size()) add(' ');
}

void WeighedDiff::raise(const std::vector<int>& places, int line, float weight) {
  if (line < 1 || line > std::ssize(places)) return;
  rows[places[line - 1]].weight = std::max(rows[places[line - 1]].weight, weight);
}

const lang::Definition* WeighedDiff::definition_of(const Row& row) const {
  const std::vector<lang::Definition>& all = (row.sign == '-' ? old_outline_ : new_outline_)->definitions;
  const int line = (row.sign == '-' ? row.old_line : row.new_line) - 1;
  const auto found = std::ranges::lower_bound(all, line, {}, &lang::Definition::last_line);
  return found != all.end() && found->first_line <= line ? &*found : nullptr;
}

Dossier::Change describe(Commit commit, size_t message_bytes, const history::Changes& changes,
                         std::vector<WeighedDiff>& diffs, size_t diff_bytes) {
  Dossier::Change made{.commit = std::move(commit), .file_count = changes.files.size()};
  const std::string message = without_sign_offs(made.commit.message);
  made.is_message_cut = message.size() > message_bytes;
  made.commit.message = clipped(message, message_bytes);
  float heaviest = 0;
  for (WeighedDiff& diff : diffs) {
    lend_weight(diff.rows);
    for (const Row& row : diff.rows) heaviest = std::max(heaviest, row.weight);
  }
  const std::vector<std::vector<bool>> chosen = choose_rows(diffs, heaviest, diff_bytes);
  for (size_t i = 0; i < diffs.size(); ++i) {
    Dossier::File file = shown_part(diffs[i], chosen[i], heaviest);
    if (!file.hunks.empty() || (!file.old_path.empty() && made.files.size() < 2)) made.files.push_back(std::move(file));
  }
  std::vector<std::string_view> others;
  for (const git::Change& file : changes.files) {
    if (std::ranges::count(made.files, file.path, &Dossier::File::path) == 0) others.emplace_back(file.path);
  }
  const std::string_view main = diffs.empty() ? std::string_view() : diffs.front().change.path;
  keep_best(others, kMostOtherFiles, [&](std::string_view path) { return git::path_affinity(path, main); });
  for (const std::string_view path : others) made.other_files.push_back(clipped(path, kLongestRow));
  return made;
}

size_t bytes_of(const Dossier::Change& change) {
  size_t bytes = kCommitBytes + change.commit.message.size();
  for (const std::string& path : change.other_files) bytes += path.size() + 2;
  for (const Dossier::File& file : change.files) {
    bytes += kHeadingBytes + file.path.size() + file.old_path.size();
    for (const Dossier::Hunk& hunk : file.hunks) {
      bytes += hunk.function.size() + 10;
      for (const Dossier::Row& row : hunk.rows) bytes += bytes_of(row.text);
    }
  }
  return bytes;
}

std::string clipped(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0U) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "…";
}

}  // namespace tracevic::dossier
