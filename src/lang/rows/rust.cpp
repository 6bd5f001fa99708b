// Rust.

#include <algorithm>

#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

extern "C" const TSLanguage* tree_sitter_rust();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

constexpr NodeRole kRoles[] = {
    {"block else_clause match_block unsafe_block const_block try_block empty_statement", kBlock},
    {"if_expression", kIf},
    {"while_expression", kWhile},
    {"loop_expression", kFor},
    {"for_expression", kRangeFor},
    {"match_expression", kFullMatch},
    {"match_arm", kArm},
    {"label", kLoopLabel},
    {"break_expression", kBreak},
    {"continue_expression", kContinue},
    {"return_expression", kReturn},
    {"function_item closure_expression async_block gen_block", kFunction},
    {"try_expression", kPropagate},
    {"expression_statement", kExpressionStatement},
    {"let_declaration let_condition const_item static_item", kBinding},
    {"assignment_expression compound_assignment_expr", kAssignment},
    {"call_expression macro_invocation", kCall},
    {"field_expression", kMember},
    {"index_expression", kSubscript},
    {"unary_expression", kPointer},
    {"reference_expression", kBorrow},
    {"parenthesized_expression await_expression", kWrapper},
    {"tuple_expression", kList},
    {"identifier self shorthand_field_identifier", kName},
    {"scoped_identifier attribute_item use_declaration lifetime struct_item enum_item impl_item macro_definition "
     "string_literal raw_string_literal type_arguments",
     kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"body consequence", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type return_type", SyntaxField::kType},
    {"parameters pattern", SyntaxField::kDeclarator},
    {"value", SyntaxField::kValue},
    {"name", SyntaxField::kName},
};

const Grammar& grammar() {
  static const Grammar made(tree_sitter_rust(), kRoles, kFields);
  return made;
}

/// Block comments nest.
size_t skip_rust_comment(std::string_view text, size_t at) {
  if (text.substr(at, 2) != "/*") return skip_plain_comment(text, at);
  for (int depth = 0; (at = find_any<'/', '*'>(text, at)) < text.size();) {
    const int step = text.substr(at, 2) == "/*" ? 1 : text.substr(at, 2) == "*/" ? -1 : 0;
    at += step == 0 ? 1 : 2;
    depth += step;
    if (depth == 0) break;
  }
  return at;
}

size_t skip_rust_literal(std::string_view text, size_t at) {
  if (text[at] == '\'') {
    if (text.substr(at + 1, 1) == "\\") return skip_string(text, at);
    size_t end = at + 2;
    while (end < text.size() && (text[end] & 0xc0) == 0x80) ++end;
    return end < text.size() && text[end] == '\'' && text[at + 1] != '\n' ? end + 1
                                                                          : at;  // If not, it starts a lifetime.
  }
  if (text[at] != '"') return at;
  size_t start = at;
  while (start > 0 && text[start - 1] == '#') --start;
  if (start == 0 || text[start - 1] != 'r') return skip_long_string(text, at, "\"");
  return skip_past(text, at + 1, std::string("\"").append(at - start, '#'));
}

/// `[test]`, `[tokio::test]`, `[cfg(test)]` and `[cfg(all(test, ...))]`, but not what also builds without tests.
bool marks_test(std::string_view attribute) {
  std::string text(attribute.substr(0, kLongestLook));
  std::erase_if(text, is_space);
  return is_one_of(text, "[test]", "[bench]", "[cfg(test)]") || text.starts_with("[cfg(all(test,") ||
         text.ends_with("::test]") ||
         (text.starts_with("[cfg(all(") && text.ends_with(",test))]") && std::ranges::count(text, '(') == 2);
}

const BraceRules kBraces{
    .lexicon = kRustLexicon,
    .function_word = "fn",
    .container_words = "impl trait mod",
    .type_words = "struct enum union type",
    .macro_words = "macro_rules",
    .ignored_words = "use",
    .after_parentheses = BraceRules::Scope::kStatements,
    .otherwise = BraceRules::Scope::kStatements,
    .marks_test = marks_test,
};

void add_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& /*macros*/, Draft& draft) {
  constexpr Wrapping kWrappings[] = {{grammar, "", "\n"}};
  add_parsed_function(text, tokens, kWrappings,
                      {.nests = true, .exit_calls = "panic unreachable unimplemented todo bail"}, draft);
}

/// Follows the paths of one `use` or `mod` through the folders of modules.
class ModuleFinder {
 public:
  ModuleFinder(std::string_view path, const FileTree& tree) : tree_(tree), crate_(git::folder_of(path)) {
    const bool is_root = is_one_of(git::name_of(path), "mod.rs", "lib.rs", "main.rs");
    own_ = is_root ? crate_ : git::join_path(crate_, git::stem_of(path));
    while (!crate_.empty() && !tree.has_file(crate_ + "/lib.rs") && !tree.has_file(crate_ + "/main.rs"))
      crate_.resize(git::folder_of(crate_).size());
  }

  /// `tokens` start after the keyword. Returns how many belong to the statement.
  size_t read(std::span<const Lexeme> tokens) {
    std::vector<std::string> outer{own_};  // The module that each open brace continues.
    std::string module = own_;
    size_t at = 0;
    for (; at < tokens.size() && !tokens[at].is(';'); ++at) {
      const Lexeme& token = tokens[at];
      if (token.is('{')) outer.push_back(module);
      if (token.is('}') && outer.size() > 1) outer.pop_back();
      if (token.is(',')) module = outer.back();
      if (!token.is_word() || token.text == "self") continue;
      module = token.text == "crate"   ? crate_
               : token.text == "super" ? std::string(git::folder_of(module))
                                       : git::join_path(module, token.text);
      if (token.text != "crate" && !add_if_present(tree_, module + ".rs", files))
        add_if_present(tree_, module + "/mod.rs", files);
    }
    return at;
  }

  std::vector<std::string> files;

 private:
  const FileTree& tree_;
  std::string crate_;  // The folder of the crate's root.
  std::string own_;    // The folder of this file's submodules.
};

std::vector<std::string> imports(std::string_view path, std::string_view text, const FileTree& tree) {
  ModuleFinder finder(path, tree);
  const std::vector<Lexeme> tokens = tokenize(text, kRustLexicon);
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at].text == "use" || (tokens[at].text == "mod" && tokens[at + 2].is(';')))
      at += finder.read(std::span(tokens).subspan(at + 1));
  }
  return std::move(finder.files);
}

}  // namespace

const Lexicon kRustLexicon{
    .skip_comment = skip_rust_comment,
    .skip_literal = skip_rust_literal,
    .keywords = Keywords("as async await break const continue crate dyn else enum extern false fn for if impl in let "
                         "loop match mod move mut pub ref return self Self static struct super trait true type unsafe "
                         "use where while bool char str u8 u16 u32 u64 usize i32 i64 isize Some None Ok Err _"),
    .import_words = "use",
    .has_characters = true,
};

const FrontEnd kRustFrontEnd{
    .outline = [](std::string_view text) { return brace_outline(text, kBraces).definitions; },
    .add_function = add_function,
    .imported_files = imports,
    .inactive_ranges = [](std::string_view text) { return brace_outline(text, kBraces).tests; },
    .conventions = {.test_folders = "benches fuzz_targets",
                    .test_names = "test.rs tests.rs *_tests.rs",
                    .generated_names = "*.pb.rs *_generated.rs",
                    .has_inline_tests = true},
};

}  // namespace tracevic::lang
