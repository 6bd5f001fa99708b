#include "lang/language.h"

#include <algorithm>

#include "base/text.h"
#include "git/line_diff.h"
#include "git/path.h"
#include "lang/draft.h"

namespace tracevic::lang {
namespace {

using enum Language::Family;

constexpr Language kLanguages[] = {
    {"C", kC, ".c", kCLexicon, &kCFrontEnd},
    {"C++", kC, ".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .ipp .tcc .inl", kCLexicon, &kCppFrontEnd},
    {"C or C++", kC, ".h", kCLexicon, &kHeaderFrontEnd},
};
constexpr Language kNeutral{"unknown", kUnknown, "", kCLexicon, nullptr};

}  // namespace

const Language& language_for(std::string_view path) {
  const std::string_view suffix = git::extension_of(path);
  const auto found =
      std::ranges::find_if(kLanguages, [&](const Language& row) { return has_word(row.suffixes, suffix); });
  return found != std::end(kLanguages) ? *found : kNeutral;
}

FileKind kind_of(std::string_view path) {
  const std::string lower = to_lower(path);
  const std::string_view stem = git::stem_of(lower);
  for (const std::string_view folder : split(git::folder_of(lower), '/')) {
    if (has_word("test tests testsuite selftests", folder)) return FileKind::kTest;
  }
  if (stem.ends_with("_test") || stem.ends_with("_unittest")) return FileKind::kTest;
  if (language_for(path).is_known()) return FileKind::kSource;
  if (lower.ends_with(".lock") || stem.ends_with(".min")) return FileKind::kGenerated;
  const bool is_document =
      has_word(".md .rst .txt .tex .texi .man", git::extension_of(lower)) ||
      has_word("changelog changes news readme install todo authors credits license version release-notes", stem);
  return is_document && stem != "cmakelists" ? FileKind::kDocument : FileKind::kOther;
}

std::vector<Definition> outline(std::string_view text, const Language& language) {
  return language.is_known() ? language.front_end->outline(text) : std::vector<Definition>();
}

std::string_view text_of(const Definition& definition, std::string_view text) {
  for (int line = 0; line < definition.first_line; ++line) take_until(text, '\n');
  std::string_view rest = text;
  for (int line = definition.first_line; line <= definition.last_line; ++line) take_until(rest, '\n');
  return text.substr(0, text.size() - rest.size());
}

std::vector<bool> inactive_lines(std::string_view text, const Language& language) {
  std::vector<bool> inactive(git::count_lines(text));
  if (!language.is_known()) return inactive;
  for (const auto& [first, last] : language.front_end->inactive_ranges(text)) {
    for (int line = first; line <= last && line < inactive.size(); ++line) inactive[line] = true;
  }
  return inactive;
}

std::vector<std::string> imported_files(std::string_view path, std::string_view text, const FileTree& tree) {
  const FrontEnd* front_end = language_for(path).front_end;
  return front_end != nullptr ? front_end->imported_files(path, text, tree) : std::vector<std::string>();
}

}  // namespace tracevic::lang
