// Python.

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "git/path.h"
#include "lang/front_end.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace tracevic::lang {
namespace {

using enum SyntaxRole;

constexpr NodeRole kRoles[] = {
    {"block else_clause decorated_definition", kBlock},
    {"if_statement", kIf},
    {"elif_clause", kElif},
    {"while_statement", kWhile},
    {"for_statement", kRangeFor},
    {"match_statement", kMatch},
    {"case_clause", kArm},
    {"break_statement", kBreak},
    {"continue_statement", kContinue},
    {"return_statement", kReturn},
    {"raise_statement", kThrow},
    {"try_statement", kTry},
    {"except_clause except_group_clause", kCatch},
    {"finally_clause", kFinally},
    {"with_statement class_definition", kWith},
    {"function_definition", kFunction},
    {"expression_statement", kExpressionStatement},
    {"as_pattern named_expression for_in_clause", kBinding},
    {"assignment augmented_assignment", kAssignment},
    {"call", kCall},
    {"attribute", kMember},
    {"subscript", kSubscript},
    {"parenthesized_expression await list_splat_pattern", kWrapper},
    {"pattern_list tuple_pattern list_pattern", kList},
    {"identifier", kName},
    {"import_statement import_from_statement", kOpaque},
};

constexpr FieldRole kFields[] = {
    {"condition", SyntaxField::kCondition},
    {"body consequence", SyntaxField::kBody},
    {"alternative", SyntaxField::kAlternative},
    {"type return_type", SyntaxField::kType},
    {"parameters left alias", SyntaxField::kDeclarator},
    {"value right", SyntaxField::kValue},
    {"name", SyntaxField::kName},
};

const Grammar& grammar() {
  static const Grammar made(tree_sitter_python(), kRoles, kFields);
  return made;
}

size_t skip_python_literal(std::string_view text, size_t at) {
  if (text[at] != '"' && text[at] != '\'') return at;
  const std::string_view three = text.substr(at, 3);
  return std::ranges::count(three, text[at]) == 3 ? skip_long_string(text, at, three) : skip_string(text, at);
}

/// A statement, or the head of a block, with the lines that continue it.
struct LogicalLine {
  std::string_view text;  // Of its first line, without the indentation.
  int first, last, depth;
};

/// A docstring is listed with no text, since it can be the whole body of a function.
std::vector<LogicalLine> logical_lines(std::string_view text) {
  const std::vector<LineContext> contexts = line_contexts(text, kPythonLexicon);
  std::vector<LogicalLine> lines;
  text.remove_prefix(mark_size(text));
  for (int line = 0; !text.empty(); ++line) {
    const std::string_view own = trim(take_until(text, '\n'));
    const LineContext& context = contexts[line];
    if (context.level != 0 || (context.in_comment != 0 && (lines.empty() || !lines.back().text.empty()))) {
      lines.push_back({context.level != 0 ? own : "", line, line, context.depth});
    } else if (!lines.empty() && !own.empty() && (context.carried > 0 || own.front() != '#')) {
      lines.back().last = line;
    }
  }
  return lines;
}

std::vector<Definition> python_outline(std::string_view text) {
  using Kind = Definition::Kind;
  const std::vector<LogicalLine> lines = logical_lines(text);
  std::vector<Definition> found;
  int decorated = -1;  // The line of the first decorator.
  for (size_t at = 0; at < lines.size(); ++at) {
    const LogicalLine& head = lines[at];
    if (decorated < 0) decorated = head.first;
    if (head.text.starts_with('@')) continue;
    const int first = std::exchange(decorated, -1);
    const std::string_view line = head.text.starts_with("async ") ? trim(head.text.substr(6)) : head.text;
    const std::string_view word = line.substr(0, skip_word(line, 0));
    const std::string_view rest = trim(line.substr(word.size()));
    if (word == "def") {
      while (at + 1 < lines.size() && lines[at + 1].depth > head.depth) ++at;
      found.push_back({Kind::kFunction, std::string(first_word(rest)), first, head.last, lines[at].last});
    } else if (word == "class") {
      found.push_back({Kind::kType, std::string(first_word(rest)), first, head.last, head.last});
    } else if (!word.empty() && !kPythonLexicon.keywords.contains(word) &&
               (rest.starts_with('=') || rest.starts_with(':'))) {
      found.push_back({Kind::kDeclaration, std::string(word), first, first, head.last});
    }
  }
  return found;
}

void add_function(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& /*macros*/, Draft& draft) {
  const Wrapping wrapping{grammar, text.starts_with(' ') || text.starts_with('\t') ? "if 1:\n" : "", "\n"};
  add_parsed_function(text, tokens, {&wrapping, 1}, {.nests = true}, draft);
}

/// A relative module starts from the file's folder. Any other may start from a folder above the file, or from src/.
void add_module(const FileTree& tree, std::string_view path, std::string_view module, std::vector<std::string>& files) {
  const size_t dots = std::min(module.find_first_not_of('.'), module.size());
  std::string name(module.substr(dots));
  std::ranges::replace(name, '.', '/');
  const auto add_from = [&](std::string_view folder) {
    const std::string base = git::join_path(folder, name);
    return add_if_present(tree, base + ".py", files) || add_if_present(tree, base + "/__init__.py", files);
  };
  for (size_t up = 0; up < dots; ++up) path = git::folder_of(path);
  if (add_from(dots > 0 ? path : "src") || dots > 0) return;
  while (!path.empty() && !add_from(path = git::folder_of(path))) {
  }
}

std::vector<std::string> imports(std::string_view path, std::string_view text, const FileTree& tree) {
  std::vector<std::string> files;
  for (const LogicalLine& line : logical_lines(text)) {
    std::string_view rest = line.text;
    const std::string_view word = take_until(rest, ' ');
    if (word != "import" && word != "from") continue;
    const std::string_view parent = word == "from" ? take_until(rest, ' ') : "";
    if (!parent.empty()) add_module(tree, path, parent, files);
    // What is imported from a package may be a module of it.
    if (!parent.empty() && !parent.ends_with('.') && (files.empty() || !files.back().ends_with("__init__.py")))
      continue;
    if (!parent.empty()) take_until(rest, ' ');
    for (std::string_view name : split(take_until(rest, '#'), ',')) {
      name = trim(name.substr(name.find('(') + 1));
      std::string module(parent);
      module.append(parent.empty() || parent.ends_with('.') ? "" : ".").append(take_until(name, ' '));
      if (!module.ends_with('.') && !module.empty()) add_module(tree, path, module, files);
    }
  }
  return files;
}

}  // namespace

const Lexicon kPythonLexicon{
    .skip_comment = [](std::string_view text,
                       size_t at) { return text[at] == '#' ? std::min(text.find('\n', at), text.size()) : at; },
    .skip_literal = skip_python_literal,
    .keywords =
        Keywords("and as assert async await break class continue def del elif else except finally for from global if "
                 "import in is lambda nonlocal not or pass raise return try while with yield None True False self cls"),
    .import_words = "import from",
    .indented_definitions = "def class",
};

const FrontEnd kPythonFrontEnd{
    .outline = python_outline,
    .add_function = add_function,
    .imported_files = imports,
    .conventions = {.test_names = "test_*.py *_tests.py tests.py conftest.py",
                    .generated_names = "*_pb2.py *_pb2.pyi *_pb2_grpc.py"},
};

}  // namespace tracevic::lang
