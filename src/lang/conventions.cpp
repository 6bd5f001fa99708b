#include "lang/conventions.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

namespace tracevic::lang {
namespace {

// These hold in any language. Paths are in lower case when they are compared with them.
constexpr Conventions kCommon{
    .test_folders = "test tests testsuite selftests",
    .test_names = "*_test *_test.* test-*.c *_unittest *_unittest.*",
    .generated_names =
        "*.lock *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum "
        "*.min.css *.js.map *.css.map",
};
constexpr size_t kCommitIdSize = 40;
constexpr std::string_view kProseSuffixes = ".md .markdown .rst .adoc .tex .texi .man";
constexpr std::string_view kDocumentStems =
    "changelog changes history news readme install todo authors contributors maintainers credits thanks license "
    "copying "
    "notice version release-notes release_notes";
constexpr std::string_view kChangelogFolders = "changelog.d newsfragments .changeset";
constexpr std::string_view kVersionNames = ".version _version.py __version__.py .mailmap";

bool is_in_any(std::string_view path, std::string_view folders) {
  return std::ranges::any_of(split(git::folder_of(path), '/'),
                             [&](std::string_view folder) { return has_word(folders, folder); });
}

bool is_named_any(std::string_view path, std::string_view patterns) {
  const std::string name(git::name_of(path));
  return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
    return fnmatch(std::string(pattern).c_str(), name.c_str(), 0) == 0;
  });
}

bool is_test(std::string_view path, const Conventions& conventions) {
  return is_in_any(path, conventions.test_folders) || is_named_any(path, conventions.test_names);
}

bool is_generated(std::string_view path, const Conventions& conventions) {
  return is_in_any(path, conventions.generated_folders) || is_named_any(path, conventions.generated_names);
}

/// `install.sh` and `news.php` are programs, and a `.txt` file is as often data as prose.
bool is_document(std::string_view lower) {
  const std::string_view suffix = git::extension_of(lower);
  if (has_word(kProseSuffixes, suffix) || is_in_any(lower, kChangelogFolders)) return true;
  if (suffix == ".txt" && git::stem_of(lower) != "cmakelists" && is_in_any(lower, "doc docs documentation"))
    return true;
  return (suffix.empty() || suffix == ".txt") && has_word(kDocumentStems, git::stem_of(lower));
}

/// A line in lower case, without its numbers, commit ids and what marks a version as a pre-release.
std::string without_numbers(std::string_view line) {
  std::string bare;
  const std::string lower = to_lower(line);
  for (size_t at = 0; at < lower.size();) {
    const bool is_commit_id = lower.find_first_not_of("0123456789abcdef", at) == at + kCommitIdSize;
    if (!is_commit_id && (!is_digit(lower[at]) || (at > 0 && is_word_byte(lower[at - 1]) && lower[at - 1] != 'v'))) {
      if (!is_space(lower[at])) bare += lower[at];
      ++at;
      continue;
    }
    while (at < lower.size() && (is_word_byte(lower[at]) || is_one_of(lower.substr(at, 1), ".", "-", "+"))) ++at;
  }
  return bare;
}

bool has_dotted_number(std::string_view line) {
  for (size_t at = 1; at + 1 < line.size(); ++at) {
    if (line[at] == '.' && is_digit(line[at - 1]) && is_digit(line[at + 1])) return true;
  }
  return false;
}

bool mentions_any(std::string_view text, std::string_view words) {
  return std::ranges::any_of(split(words, ' '),
                             [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

std::vector<std::string_view> code_lines(const Lines& lines) {
  std::vector<std::string_view> code;
  for (int line = 0; line < lines.size(); ++line) {
    if (lines.is_code(line)) code.push_back(lines.text(line));
  }
  return code;
}

}  // namespace

FileKind kind_of(std::string_view path) {
  const Language& language = language_for(path);
  const Conventions own = language.is_known() ? language.front_end->conventions : Conventions();
  const std::string lower = to_lower(path);
  const bool is_product = !own.product_path.empty() && path.find(own.product_path) != std::string_view::npos;
  if (!is_product && (is_test(lower, kCommon) || is_test(path, own))) return FileKind::kTest;
  if (is_generated(lower, kCommon) || is_generated(path, own)) return FileKind::kGenerated;
  if (has_word(kVersionNames, git::name_of(lower))) return FileKind::kDocument;
  if (language.is_known()) return FileKind::kSource;
  return is_document(lower) ? FileKind::kDocument : FileKind::kOther;
}

bool has_inline_tests(const Language& language) {
  return language.is_known() && language.front_end->conventions.has_inline_tests;
}

bool is_build_file(std::string_view path) {
  return is_named_any(to_lower(path),
                      "*makefile* cmakelists.txt configure* meson* build* kconfig* *.mk *.mak *.am *.ac *.m4 *.cmake "
                      "*.gradle *.bzl *.gn *.gyp *.vcxproj* *.dsp *.spec *.num *.def *.sym *.map *.ec pom.xml "
                      "package.json *.toml go.mod setup.cfg tox.ini .*");
}

bool may_be_port(std::string_view path, std::string_view earlier) {
  return language_for(path).family == Language::Family::kJavaScript && git::stem_of(path) == git::stem_of(earlier) &&
         language_for(earlier).family == Language::Family::kJavaScript &&
         git::extension_of(path) != git::extension_of(earlier);
}

bool bumps_version(std::string_view path, const Lines& before, const Lines& after) {
  constexpr size_t kMostLines = 16;
  if (before.size() > kMostLines || after.size() > kMostLines) return false;
  const std::vector<std::string_view> old_lines = code_lines(before);
  const std::vector<std::string_view> new_lines = code_lines(after);
  if (old_lines.size() != new_lines.size()) return false;
  const bool is_version_file = to_lower(git::stem_of(path)) == "version" || git::name_of(path) == ".version";
  bool sets_version = false;
  for (size_t line = 0; line < new_lines.size(); ++line) {
    if (std::max(old_lines[line].size(), new_lines[line].size()) > kLongestLook) return false;
    const std::string bare = without_numbers(new_lines[line]);
    if (bare != without_numbers(old_lines[line])) return false;
    // A version that is tested, or that is a bound, may well be the repair.
    if (bare.starts_with("if") || mentions_any(bare, "min_ _min= minim minv max require assert proto == != <= >=") ||
        (language_for(path).is_known() && mentions_any(bare, "< >")))
      return false;
    const bool names_version = names_in(bare).empty() ? is_version_file : mentions_any(bare, "version ac_init");
    if (!names_version && !mentions_any(bare, "major minor patch micro timestamp release_")) return false;
    sets_version |=
        new_lines[line] != old_lines[line] && (names_version ? has_dotted_number(new_lines[line]) : is_version_file);
  }
  return sets_version;
}

bool looks_like_comment(std::string_view path, std::string_view line) {
  const std::string_view suffix = git::extension_of(path);
  line = trim(line);
  if (has_word(".rb .sh .pl", suffix)) return line.starts_with('#');
  return has_word(".cs .php", suffix) && !line.empty() && Lines::as_excerpt(line, language_for(".c")).is_comment(0);
}

}  // namespace tracevic::lang
