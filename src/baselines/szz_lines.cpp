#include "baselines/szz_lines.h"

#include <algorithm>

#include "base/text.h"
#include "git/path.h"
#include "lang/language.h"
#include "lang/outline.h"

namespace tracevic::baselines {
namespace {

// As in a unified diff.
constexpr int kContext = 3;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Whether a line is neither blank nor only a comment.
bool has_code(std::string_view path, const lang::Lines& lines, int line) {
  const std::string_view text = trim(lines.text(line));
  const std::string_view extension = git::extension_of(path);
  if (lang::language_of(path) != nullptr || is_among(extension, {".java", ".js", ".ts", ".cs", ".php", ".go", ".rs"}))
    return !text.empty() && !lines.is_comment(line);
  return !text.empty() && !(text.starts_with('#') && is_among(extension, {".py", ".rb", ".sh", ".pl"}));
}

/// Whether the hunk adds code to a function that it does not add whole. Without a front end, any code counts.
bool extends_function(std::string_view path, const history::Delta& delta, int index,
                      std::span<const lang::Definition> definitions) {
  const git::Hunk& hunk = delta.hunks()[index];
  for (int line = hunk.new_start; line < hunk.new_end(); ++line) {
    const auto around = std::ranges::lower_bound(definitions, line, {}, &lang::Definition::last_line);
    const bool in_old_function = around != definitions.end() && around->first_line <= line &&
                                 around->kind == lang::Definition::Kind::kFunction &&
                                 (around->first_line < hunk.new_start || around->last_line >= hunk.new_end());
    if ((in_old_function || lang::language_of(path) == nullptr) &&
        has_code(path, delta.added().lines, delta.added_index(index, line)))
      return true;
  }
  return false;
}

void add_context(git::Repository& repository, const FileEdit& edit, const history::Delta& delta,
                 std::vector<SuspectLine>& suspects) {
  const std::vector<git::Hunk>& hunks = delta.hunks();
  if (std::ranges::count(hunks, 0, &git::Hunk::old_count) == 0) return;
  const git::BlobPtr before = repository.blob(edit.blobs.before);
  const git::BlobPtr after = repository.blob(edit.blobs.after);
  if (!before || !after) return;
  const std::vector<std::string_view> lines = split(*before, '\n');
  const std::vector<lang::Definition> definitions =
      lang::language_of(edit.path) != nullptr ? lang::outline(*after) : std::vector<lang::Definition>();
  // Changes whose contexts touch are one block.
  for (int first = 0, last = 0; first < hunks.size(); first = ++last) {
    while (last + 1 < hunks.size() && hunks[last + 1].old_start - hunks[last].old_end() <= 2 * kContext) ++last;
    bool only_adds = true;
    bool extends = false;
    for (int hunk = first; hunk <= last; ++hunk) {
      only_adds &= hunks[hunk].old_count == 0;
      extends |= extends_function(edit.path, delta, hunk, definitions);
    }
    if (!only_adds || !extends) continue;
    const int end = std::min<int>(hunks[last].old_end() + kContext, lines.size());
    for (int line = std::max(0, hunks[first].old_start - kContext); line < end; ++line) {
      if (!trim(lines[line]).empty()) suspects.push_back({line, std::string(lines[line]), false});
    }
  }
  std::ranges::sort(suspects, {}, &SuspectLine::number);
}

}  // namespace

std::vector<SuspectLine> suspect_lines(git::Repository& repository, const FileEdit& edit, const history::Delta& delta,
                                       LineChoice choice) {
  std::vector<SuspectLine> suspects;
  if (git::is_binary(delta.removed_text()) || git::is_binary(delta.added_text())) return suspects;
  const lang::Lines& removed = delta.removed().lines;
  for (int index = 0; index < removed.size(); ++index) {
    if (choice == LineChoice::kDeleted || has_code(edit.old_path, removed, index))
      suspects.push_back({delta.old_line_of(index), std::string(removed.text(index)), true});
  }
  if (choice == LineChoice::kWithContext) add_context(repository, edit, delta, suspects);
  return suspects;
}

bool is_outside_product(std::string_view path) {
  const std::string name = to_lower(git::name_of(path));
  return lang::is_test_path(path) || name.starts_with("test") || name.starts_with('.') ||
         is_among(git::extension_of(name), {".md", ".rst", ".txt", ".tex", ".texi", ".man", ".svg", ".css", ".ini"}) ||
         (lang::language_of(path) == nullptr &&
          is_among(git::stem_of(name), {"makefile", "changelog", "changes", "news", "readme", "install", "todo",
                                        "authors", "credits", "license", "version", "release-notes"}));
}

}  // namespace tracevic::baselines
