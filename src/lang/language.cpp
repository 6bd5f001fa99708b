#include "lang/language.h"

#include <algorithm>

#include "base/text.h"
#include "git/path.h"
#include "lang/grammar.h"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

// The C++ grammar extends the C one, so they share these tables. A name that a grammar lacks is passed over.
constexpr NodeRole kCFamilyRoles[] = {
    {"compound_statement", kBlock},
    {"else_clause", kBlock},
    {"attributed_statement", kBlock},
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
    {"return_statement", kReturn},
    {"co_return_statement", kReturn},
    {"throw_statement", kThrow},
    {"try_statement", kTry},
    {"catch_clause", kCatch},
    {"expression_statement", kExpressionStatement},
    {"declaration", kDeclaration},
    {"parameter_declaration", kDeclaration},
    {"optional_parameter_declaration", kDeclaration},
    {"init_declarator", kInitDeclarator},
    {"assignment_expression", kAssignment},
    {"update_expression", kUpdate},
    {"call_expression", kCall},
    {"argument_list", kArguments},
    {"field_expression", kMember},
    {"subscript_expression", kSubscript},
    {"pointer_expression", kPointer},
    {"parenthesized_expression", kWrapper},
    {"cast_expression", kWrapper},
    {"identifier", kName},
    {"this", kThis},
    {"type_definition", kOpaque},
    {"type_descriptor", kOpaque},
    {"qualified_identifier", kOpaque},
    {"template_function", kOpaque},
    {"attribute_declaration", kOpaque},
    {"string_literal", kOpaque},
};

constexpr FieldRole kCFamilyFields[] = {
    {"condition", SyntaxField::kCondition}, {"consequence", SyntaxField::kBody},
    {"body", SyntaxField::kBody},           {"alternative", SyntaxField::kAlternative},
    {"type", SyntaxField::kType},           {"declarator", SyntaxField::kDeclarator},
    {"value", SyntaxField::kValue},         {"right", SyntaxField::kValue},
    {"default_value", SyntaxField::kValue}, {"size", SyntaxField::kValue},
    {"label", SyntaxField::kLabel},
};

const Grammar& c_grammar() {
  static const Grammar grammar(tree_sitter_c(), kCFamilyRoles, kCFamilyFields, {.classes = false});
  return grammar;
}

const Grammar& cpp_grammar() {
  static const Grammar grammar(tree_sitter_cpp(), kCFamilyRoles, kCFamilyFields, {.classes = true});
  return grammar;
}

constexpr std::string_view kCExtensions[] = {".c"};
constexpr std::string_view kCppExtensions[] = {".cc",  ".cpp", ".cxx", ".c++", ".C",   ".hh",
                                               ".hpp", ".hxx", ".h++", ".ipp", ".tcc", ".inl"};
constexpr std::string_view kHeaderExtensions[] = {".h"};
constexpr std::string_view kCppSigns[] = {"::",  "this", "nullptr",  "new",      "delete",      "throw",
                                          "try", "auto", "template", "operator", "static_cast", "reinterpret_cast"};

constexpr Language kLanguages[] = {
    {"C", kCExtensions, c_grammar, nullptr, {}},
    {"C++", kCppExtensions, cpp_grammar, nullptr, {}},
    {"C or C++", kHeaderExtensions, c_grammar, cpp_grammar, kCppSigns},
};

}  // namespace

const Language* language_of(std::string_view path) {
  for (const Language& language : kLanguages) {
    if (std::ranges::any_of(language.extensions, [&](std::string_view ending) { return path.ends_with(ending); })) {
      return &language;
    }
  }
  return nullptr;
}

bool is_test_path(std::string_view path) {
  const std::string whole = to_lower(path);
  const std::string_view lower = whole;
  for (const std::string_view folder : split(git::folder_of(lower), '/')) {
    if (folder == "test" || folder == "tests" || folder == "testsuite" || folder == "selftests") return true;
  }
  return git::stem_of(lower).ends_with("_test") || git::stem_of(lower).ends_with("_unittest");
}

}  // namespace tracevic::lang
