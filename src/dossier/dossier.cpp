#include "dossier/dossier.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "git/line_diff.h"

namespace tracevic::dossier {
namespace {

constexpr size_t kMostLines = 12;
constexpr size_t kLinesInDiff = 4;  // These are shown even where the fix changes nothing.
constexpr size_t kMostFiles = 24;
constexpr size_t kMostExcerpts = 10;  // Candidates whose own diff is shown.
constexpr size_t kMostExcerptFiles = 3;
constexpr size_t kMostExcerptRows = 48;
constexpr int kContext = 3;

using Lines = std::span<const Findings::Line>;

/// Which rows of a file's diff to show, each with a little context.
struct RowChoice {
  bool changes = false;
  std::vector<int> old_lines, new_lines;
  size_t most = 400;
};

std::vector<Dossier::Row> all_rows(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> olds = split(before, '\n'), news = split(after, '\n');
  std::vector<Dossier::Row> rows;
  int old_line = 0, new_line = 0;
  const auto keep_until = [&](size_t end) {
    for (; old_line < end; ++old_line) rows.push_back({' ', old_line + 1, ++new_line, std::string(olds[old_line])});
  };
  for (const git::TextHunk& hunk : git::diff_lines(before, after)) {
    keep_until(hunk.old_start);
    for (; old_line < hunk.old_end(); ++old_line) rows.push_back({'-', old_line + 1, 0, std::string(olds[old_line])});
    for (; new_line < hunk.new_end(); ++new_line) rows.push_back({'+', 0, new_line + 1, std::string(news[new_line])});
  }
  keep_until(olds.size());
  return rows;
}

Dossier::File diff_of(git::Repository& repository, const git::Change& change, const RowChoice& choice) {
  const auto read = [&](const git::ObjectId& id) { return id ? repository.blob(id) : std::make_shared<std::string>(); };
  const git::BlobPtr before = read(change.before), after = read(change.after);
  Dossier::File file{change.path};
  if (!before || !after || git::is_binary(*before) || git::is_binary(*after)) return file;
  const std::vector<Dossier::Row> rows = all_rows(*before, *after);
  for (int i = 0, next = 0; i < std::ssize(rows); ++i) {
    if ((!choice.changes || rows[i].sign == ' ') && std::ranges::count(choice.old_lines, rows[i].old_line) == 0 &&
        std::ranges::count(choice.new_lines, rows[i].new_line) == 0)
      continue;
    for (next = std::max(next, i - kContext); next <= i + kContext && next < std::ssize(rows); ++next) {
      if (file.rows.size() == choice.most) return file;
      file.rows.push_back(rows[next]);
    }
  }
  file.is_cut = false;
  return file;
}

Dossier::Change fix_diff(git::Repository& repository, const change::Part& part, Lines lines) {
  std::vector<git::Change> files = part.changes->files;
  std::ranges::stable_partition(
      files, [&](const git::Change& file) { return std::ranges::count(lines, file.path, &Findings::Line::path) > 0; });
  Dossier::Change shown{to_commit(part.commit)};
  for (const git::Change& file : files) {
    RowChoice choice{.changes = true};
    if (shown.files.size() >= kMostFiles) choice.most = 0;
    for (const Findings::Line& line : lines.first(std::min(kLinesInDiff, lines.size()))) {
      if (line.path == file.path) choice.old_lines.push_back(line.number);
    }
    shown.files.push_back(diff_of(repository, file, choice));
  }
  return shown;
}

/// What a candidate did around the traced lines, or if it touched none, in their files.
std::vector<Dossier::File> excerpt(history::History& history, const git::Commit& commit, Lines lines) {
  std::map<std::string, std::vector<int>> touched, all;
  for (const Findings::Line& line : lines) {
    all[line.path];
    for (const Findings::Step& step : line.chain) {
      all[step.path];
      if (step.commit.id == commit.id.hex()) touched[step.path].push_back(step.line);
    }
  }
  const bool is_in_chain = !touched.empty();
  if (!is_in_chain) touched = all;
  std::vector<Dossier::File> files;
  for (const history::ChangesPtr changes = history.changes(commit); const git::Change& file : changes->files) {
    if (touched.contains(file.path) && files.size() < kMostExcerptFiles)
      files.push_back(diff_of(history.repository(), file, {!is_in_chain, {}, touched[file.path], kMostExcerptRows}));
  }
  return files;
}

}  // namespace

Commit to_commit(const git::CommitPtr& commit) {
  return {commit->id.hex(),    commit->subject(), commit->date(),
          commit->author_name, commit->message,   commit->commit_time};
}

Dossier assemble(history::History& history, const rank::Ranking& ranking, const Findings& findings) {
  Dossier made{findings};
  const Lines lines = Lines(findings.root_cause_lines).first(std::min(kMostLines, findings.root_cause_lines.size()));
  for (const change::Part& part : ranking.fix.parts) made.fix.push_back(fix_diff(history.repository(), part, lines));
  for (const rank::RankedCommit& ranked : ranking.commits) {
    made.candidates.push_back({to_commit(ranked.commit)});
    if (made.candidates.size() <= kMostExcerpts) made.candidates.back().files = excerpt(history, *ranked.commit, lines);
  }
  for (const git::CommitPtr& commit : history.repository().commits(ranking.declared))
    made.declared.push_back(to_commit(commit));
  return made;
}

}  // namespace tracevic::dossier
