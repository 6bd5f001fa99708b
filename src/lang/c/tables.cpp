// The words of C and C++, and what the nodes of their grammars mean.

#include "lang/c/directives.h"
#include "lang/c/rewrite.h"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;
using Kind = Lexeme::Kind;

// The C++ grammar extends the C one, so they share these tables. A name that a grammar lacks is passed over.
constexpr NodeRole kRoles[] = {
    {"compound_statement else_clause attributed_statement", kBlock},
    {"if_statement", kIf},
    {"while_statement", kWhile},
    {"do_statement", kDo},
    {"for_statement", kFor},
    {"for_range_loop", kRangeFor},
    {"switch_statement", kSwitch},
    {"case_statement", kCase},
    {"labeled_statement", kLabeled},
    {"goto_statement", kGoto},
    {"break_statement", kBreak},
    {"continue_statement", kContinue},
    {"return_statement co_return_statement", kReturn},
    {"throw_statement", kThrow},
    {"try_statement", kTry},
    {"catch_clause", kCatch},
    {"expression_statement", kExpressionStatement},
    {"declaration parameter_declaration optional_parameter_declaration", kDeclaration},
    {"assignment_expression", kAssignment},
    {"update_expression", kUpdate},
    {"call_expression", kCall},
    {"field_expression", kMember},
    {"subscript_expression", kSubscript},
    {"pointer_expression", kPointer},
    {"parenthesized_expression cast_expression", kWrapper},
    {"identifier", kName},
    {"this", kThis},
    {"type_definition type_descriptor qualified_identifier template_function attribute_declaration string_literal",
     kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"consequence body", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type", SyntaxField::kType},
    {"declarator", SyntaxField::kDeclarator},
    {"label", SyntaxField::kLabel},
    {"value right default_value size", SyntaxField::kValue},
};

Kind word_kind(std::string_view word) {
  if (is_one_of(word, "int", "char", "void", "long", "short", "unsigned", "signed", "float", "double", "bool")) {
    return Kind::kTypeWord;
  }
  if (is_one_of(word, "struct", "union", "enum")) return Kind::kTagWord;
  if (is_one_of(word, "const", "static", "volatile", "register", "extern", "inline", "typedef", "constexpr", "restrict",
                "thread_local", "__thread")) {
    return Kind::kQualifier;
  }
  if (is_one_of(word, "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return",
                "goto", "sizeof")) {
    return Kind::kKeyword;
  }
  return Kind::kName;
}

}  // namespace

const Lexicon kCLexicon{
    .skip_comment = skip_comment,
    .skip_literal = skip_literal,
    .skip_directive = [](std::string_view text, size_t at) { return read_directive(text, at).end; },
    .word_kind = word_kind,
    .keywords =
        Keywords("if else for while do switch case default break goto return continue sizeof struct union enum "
                 "typedef static const extern inline void char short int long unsigned signed float double bool "
                 "true false NULL nullptr define ifdef ifndef endif elif auto class this std include defined "
                 "volatile register"),
    .import_words = "#include #include_next",
    .has_characters = true,
    .contexts = Lexicon::Contexts::kGuessed,
};

const Grammar& c_grammar() {
  static const Grammar grammar(tree_sitter_c(), kRoles, kFields);
  return grammar;
}

const Grammar& cpp_grammar() {
  static const Grammar grammar(tree_sitter_cpp(), kRoles, kFields);
  return grammar;
}

}  // namespace tracevic::lang
