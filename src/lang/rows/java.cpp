// Java.

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

extern "C" const TSLanguage* tree_sitter_java();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

constexpr NodeRole kRoles[] = {
    {"block constructor_body class_body switch_block", kBlock},
    {"if_statement", kIf},
    {"while_statement", kWhile},
    {"do_statement", kDo},
    {"for_statement", kFor},
    {"enhanced_for_statement", kRangeFor},
    {"switch_expression", kSwitch},
    {"switch_block_statement_group", kCase},
    {"switch_rule", kArm},
    {"labeled_statement", kLabeled},
    {"break_statement yield_statement", kBreak},
    {"continue_statement", kContinue},
    {"return_statement", kReturn},
    {"throw_statement", kThrow},
    {"try_statement try_with_resources_statement", kTry},
    {"catch_clause", kCatch},
    {"finally_clause", kFinally},
    {"synchronized_statement", kWith},
    {"method_declaration constructor_declaration compact_constructor_declaration static_initializer lambda_expression",
     kFunction},
    {"expression_statement", kExpressionStatement},
    {"local_variable_declaration field_declaration variable_declarator resource catch_formal_parameter "
     "instanceof_expression",
     kBinding},
    {"assignment_expression", kAssignment},
    {"update_expression", kUpdate},
    {"method_invocation", kCall},
    {"field_access", kMember},
    {"array_access", kSubscript},
    {"parenthesized_expression cast_expression", kWrapper},
    {"identifier", kName},
    {"this", kThis},
    {"modifiers annotation marker_annotation string_literal class_literal type_arguments", kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"body consequence", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type", SyntaxField::kType},
    {"parameters", SyntaxField::kDeclarator},
    {"value", SyntaxField::kValue},
    {"name", SyntaxField::kName},
    {"object", SyntaxField::kObject},
};

const Grammar& grammar() {
  static const Grammar made(tree_sitter_java(), kRoles, kFields);
  return made;
}

size_t skip_java_literal(std::string_view text, size_t at) {
  if (text.substr(at, 3) == R"(""")") return skip_long_string(text, at, R"(""")");
  return text[at] == '"' || text[at] == '\'' ? skip_string(text, at) : at;
}

const BraceRules kBraces{
    .lexicon = kJavaLexicon,
    .arrow = "->",
    .container_words = "class interface enum record",
    .ignored_words = "import package",
    .after_parentheses = BraceRules::Scope::kMembers,
    .otherwise = BraceRules::Scope::kMembers,
};

void add_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& /*macros*/, Draft& draft) {
  constexpr Wrapping kWrappings[] = {{grammar, "class A {", "\n}"}, {grammar, "enum A {", "\n}"}};
  add_parsed_function(text, tokens, kWrappings, {.nests = true}, draft);
}

/// The classes of its own package that a file names, which need no import, and then those that it imports from the
/// same source folder.
std::vector<std::string> imports(std::string_view path, std::string_view text, const FileTree& tree) {
  std::vector<std::string> files;
  std::unordered_set<std::string_view> classes;
  for (const std::string_view name : names_in(text)) {
    if (name.front() <= 'Z') classes.insert(name);
  }
  std::string_view root = git::folder_of(path);
  for (const std::string& name : tree.names_in(root)) {
    if (name.ends_with(".java") && classes.contains(git::stem_of(name))) files.push_back(git::join_path(root, name));
  }
  for (std::string_view rest = text.substr(mark_size(text)); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (!line.starts_with("package ") && !line.starts_with("import ")) continue;
    const std::vector<std::string_view> names = names_in(take_until(line, ';'));
    std::string imported(root);
    for (const std::string_view name : std::span(names).subspan(1)) {
      if (names.front() == "package") {
        root = git::folder_of(root);
      } else if (name != "static") {
        imported = git::join_path(imported, name);
        if (name.front() > 'Z') continue;
        add_if_present(tree, imported + ".java", files);
        break;
      }
    }
  }
  return files;
}

}  // namespace

const Lexicon kJavaLexicon{
    .skip_comment = skip_plain_comment,
    .skip_literal = skip_java_literal,
    .keywords = Keywords("abstract assert boolean break byte case catch char class continue default do double else "
                         "enum extends false final finally float for if implements import instanceof int interface "
                         "long native new null package private protected public return short static super switch "
                         "synchronized this throw throws transient true try var void volatile while Override String"),
    .import_words = "import",
    .has_characters = true,
};

const FrontEnd kJavaFrontEnd{
    .outline = [](std::string_view text) { return brace_outline(text, kBraces).definitions; },
    .add_function = add_function,
    .imported_files = imports,
    .conventions = {.test_folders = "tst javatests androidTest intTest integrationTest testFixtures jmh",
                    .test_names = "*Test.java *Tests.java *[a-z]IT.java *TestCase.java",
                    .generated_folders = "generated-sources",
                    .product_path = "src/main/"},
};

}  // namespace tracevic::lang
