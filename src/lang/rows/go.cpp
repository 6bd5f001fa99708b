// Go.

#include <algorithm>

#include "base/keep_best.h"
#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

extern "C" const TSLanguage* tree_sitter_go();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

constexpr NodeRole kRoles[] = {
    {"block statement_list empty_statement", kBlock},
    {"if_statement", kIf},
    {"for_statement", kRangeFor},
    {"expression_switch_statement type_switch_statement select_statement", kSwitch},
    {"expression_case type_case communication_case default_case", kArm},
    {"labeled_statement", kLabeled},
    {"goto_statement", kGoto},
    {"break_statement", kBreak},
    {"continue_statement", kContinue},
    {"return_statement", kReturn},
    {"defer_statement", kDefer},
    {"function_declaration method_declaration func_literal", kFunction},
    {"expression_statement", kExpressionStatement},
    {"var_declaration const_declaration var_spec const_spec range_clause receive_statement", kBinding},
    {"assignment_statement short_var_declaration", kAssignment},
    {"inc_statement dec_statement", kUpdate},
    {"call_expression", kCall},
    {"selector_expression", kMember},
    {"index_expression", kSubscript},
    {"unary_expression", kPointer},
    {"parenthesized_expression go_statement", kWrapper},
    {"expression_list", kList},
    {"identifier", kName},
    {"type_declaration interpreted_string_literal raw_string_literal", kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"body consequence", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type", SyntaxField::kType},
    {"parameters receiver result left alias", SyntaxField::kDeclarator},
    {"value right", SyntaxField::kValue},
    {"name", SyntaxField::kName},
};

const Grammar& grammar() {
  static const Grammar made(tree_sitter_go(), kRoles, kFields);
  return made;
}

size_t skip_go_literal(std::string_view text, size_t at) {
  if (text[at] == '`') return skip_past(text, at + 1, "`");
  return text[at] == '"' || text[at] == '\'' ? skip_string(text, at) : at;
}

const BraceRules kBraces{
    .lexicon = kGoLexicon,
    .function_word = "func",
    .type_words = "type",
    .ignored_words = "import package",
    .group_words = "var const type",
    .after_parentheses = BraceRules::Scope::kList,
    .otherwise = BraceRules::Scope::kList,
    .ends_at_newline = true,
    .name_comes_first = true,
};

void add_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& /*macros*/, Draft& draft) {
  constexpr Wrapping kWrappings[] = {{grammar, "", "\n"}, {grammar, "var _ = T{", "\n}\n"}, {grammar, "var ", "\n"}};
  add_parsed_function(text, tokens, kWrappings, {.nests = true, .exit_calls = "panic"}, draft);
}

/// Adds the few sources in the folder of `like` that are named most like it. Returns whether it has any.
bool add_package(const FileTree& tree, std::string_view like, size_t most, std::vector<std::string>& files) {
  std::vector<std::string> sources = tree.names_in(git::folder_of(like));
  std::erase_if(sources, [](const std::string& name) { return !name.ends_with(".go") || name.ends_with("_test.go"); });
  for (std::string& name : sources) name = git::join_path(git::folder_of(like), name);
  keep_best(sources, most, [&](const std::string& source) { return git::path_affinity(source, like); });
  files.insert(files.end(), sources.begin(), sources.end());
  return !sources.empty();
}

/// Files of its own package, which need no import, and then the main file of each imported package that is in the
/// tree. An import path starts with the module's name, so its longest ending that is a folder is taken.
std::vector<std::string> imports(std::string_view path, std::string_view text, const FileTree& tree) {
  constexpr size_t kMostOfOwnPackage = 12;
  std::vector<std::string> files;
  add_package(tree, path, kMostOfOwnPackage, files);
  for (const Lexeme& token : tokenize(text.substr(0, text.find("\nfunc ")), kGoLexicon)) {
    if (is_one_of(token.text, "var", "const", "type")) break;
    if (token.kind != Lexeme::Kind::kString || token.text.size() < 3) continue;
    std::string_view folder = token.text.substr(1, token.text.size() - 2);
    if (take_until(folder, '/').find('.') == std::string_view::npos) continue;  // The standard library.
    while (!folder.empty() && !add_package(tree, git::join_path(folder, git::name_of(folder)) + ".go", 1, files))
      take_until(folder, '/');
  }
  return files;
}

}  // namespace

const Lexicon kGoLexicon{
    .skip_comment = skip_plain_comment,
    .skip_literal = skip_go_literal,
    .keywords = Keywords("break case chan const continue default defer else fallthrough for func go goto if import "
                         "interface map package range return select struct switch type var nil true false bool byte "
                         "int int32 int64 uint uint8 uint16 uint32 uint64 string error any _"),
    .import_words = "import",
    .has_characters = true,
};

const FrontEnd kGoFrontEnd{
    .outline = [](std::string_view text) { return brace_outline(text, kBraces).definitions; },
    .add_function = add_function,
    .imported_files = imports,
    .conventions = {.test_folders = "testdata", .generated_names = "*.pb.go *.pb.gw.go zz_generated* *_generated.go"},
};

}  // namespace tracevic::lang
