// JavaScript and TypeScript, whose grammars extend one another and so share these tables.

#include <algorithm>

#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

constexpr NodeRole kRoles[] = {
    {"statement_block else_clause switch_body class_body empty_statement", kBlock},
    {"if_statement", kIf},
    {"while_statement", kWhile},
    {"do_statement", kDo},
    {"for_statement", kFor},
    {"for_in_statement", kRangeFor},
    {"switch_statement", kSwitch},
    {"switch_case switch_default", kCase},
    {"labeled_statement", kLabeled},
    {"break_statement", kBreak},
    {"continue_statement", kContinue},
    {"return_statement", kReturn},
    {"throw_statement", kThrow},
    {"try_statement", kTry},
    {"catch_clause", kCatch},
    {"finally_clause", kFinally},
    {"with_statement", kWith},
    {"function_declaration function_expression generator_function generator_function_declaration arrow_function "
     "method_definition class_static_block",
     kFunction},
    {"expression_statement", kExpressionStatement},
    {"lexical_declaration variable_declaration variable_declarator", kBinding},
    {"assignment_expression augmented_assignment_expression", kAssignment},
    {"update_expression", kUpdate},
    {"call_expression", kCall},
    {"member_expression", kMember},
    {"subscript_expression", kSubscript},
    {"parenthesized_expression await_expression non_null_expression pair_pattern", kWrapper},
    {"array_pattern object_pattern", kList},
    {"identifier this shorthand_property_identifier shorthand_property_identifier_pattern", kName},
    {"string regex type_arguments type_annotation type_alias_declaration interface_declaration decorator", kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"body consequence", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type return_type", SyntaxField::kType},
    {"parameters parameter pattern left", SyntaxField::kDeclarator},
    {"value right", SyntaxField::kValue},
    {"name", SyntaxField::kName},
};

const Grammar& javascript() {
  static const Grammar made(tree_sitter_javascript(), kRoles, kFields);
  return made;
}

const Grammar& typescript() {
  static const Grammar made(tree_sitter_typescript(), kRoles, kFields);
  return made;
}

const Grammar& tsx() {
  static const Grammar made(tree_sitter_tsx(), kRoles, kFields);
  return made;
}

constexpr int kDeepestTemplate = 16;

/// A slash starts a regular expression where an operand is due. Only its own line is looked at.
bool is_operand_due(std::string_view text, size_t at) {
  while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t')) --at;
  if (at == 0 || text[at - 1] == '\n') return true;
  size_t start = at;
  while (start > 0 && at - start < 8 && is_word_byte(text[start - 1])) --start;
  if (start < at)
    return has_word("return case typeof in of void delete throw else yield await", text.substr(start, at - start));
  if (text[at - 1] == '>') return at > 1 && text[at - 2] == '=';
  return std::string_view("(,=:[!&|?{;+-*%~^").find(text[at - 1]) != std::string_view::npos;
}

/// `at` itself if it is not closed on its line.
size_t skip_regular_expression(std::string_view text, size_t at) {
  constexpr size_t kLongest = 2048;
  bool in_class = false;
  for (size_t end = at + 1; end < std::min(text.size(), at + kLongest) && text[end] != '\n'; ++end) {
    if (text[end] == '/' && !in_class) return end + 1;
    in_class = text[end] == '[' || (in_class && text[end] != ']');
    if (text[end] == '\\' && text.substr(end + 1, 1) != "\n") ++end;
  }
  return at;
}

/// A template is one literal, with the code in its `${...}`.
size_t skip_nested_literal(std::string_view text, size_t at, int depth) {
  if (text[at] == '/') return is_operand_due(text, at) ? skip_regular_expression(text, at) : at;
  if (text[at] != '`') return text[at] == '"' || text[at] == '\'' ? skip_string(text, at) : at;
  for (++at; (at = find_any<'`', '\\', '{'>(text, at)) < text.size();) {
    if (text[at] == '`') return at + 1;
    if (text[at] == '\\' || text[at - 1] != '$' || text[at - 2] == '\\' || depth == kDeepestTemplate) {
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    for (int braces = 0; (at = find_enclosing_or<'{', '}'>(text, at)) < text.size();) {
      braces += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
      const size_t end = skip_plain_comment(text, at);
      at = end != at ? end : std::max(at + 1, skip_nested_literal(text, at, depth + 1));
      if (braces == 0) break;
    }
  }
  return text.size();
}

const BraceRules kBraces{
    .lexicon = kJavaScriptLexicon,
    .function_word = "function",
    .arrow = "=>",
    .container_words = "class namespace",
    .type_words = "interface enum type",
    .ignored_words = "import",
    .after_parentheses = BraceRules::Scope::kStatements,
    .otherwise = BraceRules::Scope::kList,
    .ends_at_newline = true,
};

std::vector<Definition> script_outline(std::string_view text) {
  return brace_outline(text, kBraces).definitions;
}

/// A function may be a statement, a member of a class, or a member of an object.
template <const Grammar& (*... kGrammars)()>
void add_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& /*macros*/, Draft& draft) {
  constexpr Wrapping kWrappings[] = {
      {kGrammars, "", ""}..., {kGrammars, "class A {", "\n}"}..., {kGrammars, "({", "\n})"}...};
  add_parsed_function(text, tokens, kWrappings, {.nests = true}, draft);
}

/// The relative paths after `from`, `import` and `require`. TypeScript names its sources as they will be, with `.js`.
std::vector<std::string> imports(std::string_view path, std::string_view text, const FileTree& tree) {
  std::vector<std::string> files;
  const std::vector<Lexeme> tokens = tokenize(text, kJavaScriptLexicon);
  for (size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view literal = tokens[at].text;
    if (tokens[at].kind != Lexeme::Kind::kString || literal.size() < 3 || literal[1] != '.') continue;
    if (!is_one_of(tokens[at > 1 && tokens[at - 1].is('(') ? at - 2 : at - 1].text, "from", "import", "require"))
      continue;
    std::string module = git::join_path(git::folder_of(path), literal.substr(1, literal.size() - 2));
    if (language_for(module).is_known() && add_if_present(tree, module, files)) continue;
    if (module.ends_with(".js")) module.resize(module.size() - 3);
    for (const char* ending : {".ts", ".js", ".tsx", ".jsx", "/index.ts", "/index.js"}) {
      if (add_if_present(tree, module + ending, files)) break;
    }
  }
  return files;
}

constexpr Conventions kConventions{
    .test_folders = "__tests__ __mocks__ e2e spec",
    .test_names = "*.test.* *.spec.* test.js",
    .generated_folders = "dist",
    .generated_names = "*.min.* *-min.js *.bundle.js *_pb.js",
};

}  // namespace

const Lexicon kJavaScriptLexicon{
    .skip_comment = skip_plain_comment,
    .skip_literal = [](std::string_view text, size_t at) { return skip_nested_literal(text, at, 0); },
    .keywords = Keywords("as async await break case catch class const continue default delete do else export extends "
                         "false finally for from function if implements import in instanceof interface let new null of "
                         "private protected public readonly return static super switch this throw true try typeof "
                         "undefined var void while yield any boolean number string"),
    .import_words = "import",
};

// A `.js` file may hold Flow's types, most of which TSX reads too.
const FrontEnd kJavaScriptFrontEnd{script_outline, add_function<javascript, tsx>, imports, nullptr, kConventions};
const FrontEnd kTypeScriptFrontEnd{script_outline, add_function<typescript>, imports, nullptr, kConventions};
const FrontEnd kTsxFrontEnd{script_outline, add_function<tsx>, imports, nullptr, kConventions};

}  // namespace tracevic::lang
