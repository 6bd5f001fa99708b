#include "lang/language.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "git/line_diff.h"
#include "git/path.h"
#include "lang/front_end.h"

namespace tracevic::lang {
namespace {

using enum Language::Family;

constexpr Language kLanguages[] = {
    {"C", kC, ".c", kCLexicon, &kCFrontEnd},
    {"C++", kC, ".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .ipp .tcc .inl", kCLexicon, &kCppFrontEnd},
    {"C or C++", kC, ".h", kCLexicon, &kHeaderFrontEnd},
    {"Java", kJava, ".java", kJavaLexicon, &kJavaFrontEnd},
    {"Python", kPython, ".py .pyi .pyw", kPythonLexicon, &kPythonFrontEnd},
    {"Go", kGo, ".go", kGoLexicon, &kGoFrontEnd},
    {"Rust", kRust, ".rs", kRustLexicon, &kRustFrontEnd},
    {"JavaScript", kJavaScript, ".js .jsx .mjs .cjs", kJavaScriptLexicon, &kJavaScriptFrontEnd},
    {"TypeScript", kJavaScript, ".ts .mts .cts", kJavaScriptLexicon, &kTypeScriptFrontEnd},
    {"TSX", kJavaScript, ".tsx", kJavaScriptLexicon, &kTsxFrontEnd},
};

/// It knows no comment, since what starts one in some language is code in another.
const Lexicon kNeutralLexicon{
    .skip_comment = [](std::string_view /*text*/, size_t at) { return at; },
    .skip_literal = [](std::string_view text, size_t at) { return text[at] == '"' ? skip_string(text, at) : at; },
    .keywords = Keywords("if else for while do switch case default break continue return true false"),
    .has_characters = true,
    .contexts = Lexicon::Contexts::kNotNeeded,
};
constexpr Language kNeutral{"unknown", kUnknown, "", kNeutralLexicon, nullptr};

}  // namespace

const Language& language_for(std::string_view path) {
  const std::string_view suffix = git::extension_of(path);
  const auto found =
      std::ranges::find_if(kLanguages, [&](const Language& row) { return has_word(row.suffixes, suffix); });
  return found != std::end(kLanguages) ? *found : kNeutral;
}

std::vector<Definition> outline(std::string_view text, const Language& language) {
  return language.is_known() ? language.front_end->outline(text) : std::vector<Definition>();
}

bool add_definition(Definition definition, std::vector<Definition>& found) {
  if (!found.empty() && found.back().last_line >= definition.first_line) {
    if (definition.kind != Definition::Kind::kFunction || found.back().kind == Definition::Kind::kFunction)
      return false;
    found.pop_back();
  }
  found.push_back(std::move(definition));
  return true;
}

std::string_view text_of(const Definition& definition, std::string_view text) {
  for (int line = 0; line < definition.first_line; ++line) take_until(text, '\n');
  std::string_view rest = text;
  for (int line = definition.first_line; line <= definition.last_line; ++line) take_until(rest, '\n');
  return text.substr(0, text.size() - rest.size());
}

std::vector<bool> inactive_lines(std::string_view text, const Language& language) {
  std::vector<bool> inactive(git::count_lines(text));
  if (!language.is_known() || language.front_end->inactive_ranges == nullptr) return inactive;
  for (const auto& [first, last] : language.front_end->inactive_ranges(text)) {
    for (int line = first; line <= last && line < inactive.size(); ++line) inactive[line] = true;
  }
  return inactive;
}

bool add_if_present(const FileTree& tree, std::string_view path, std::vector<std::string>& files) {
  std::string normal = std::filesystem::path(path).lexically_normal().relative_path();
  if (!tree.has_file(normal)) return false;
  if (std::ranges::count(files, normal) == 0) files.push_back(std::move(normal));
  return true;
}

std::vector<std::string> imported_files(std::string_view path, std::string_view text, const FileTree& tree) {
  const FrontEnd* front_end = language_for(path).front_end;
  if (front_end == nullptr) return {};
  std::vector<std::string> files = front_end->imported_files(path, text, tree);
  std::erase(files, path);
  return files;
}

}  // namespace tracevic::lang
