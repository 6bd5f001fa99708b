#pragma once

// What a known language supplies beyond its lexical rules, and the shared code that the rows in rows/ are made from.
// docs/languages.md shows how to add one.

#include <span>
#include <string>
#include <vector>

#include "lang/draft.h"
#include "lang/outline.h"

namespace tracevic::lang {

/// How an ecosystem names files that are not the product. Each list is separated by spaces; names are shell patterns.
struct Conventions {
  std::string_view test_folders;
  std::string_view test_names;
  std::string_view generated_folders;
  std::string_view generated_names;
  std::string_view product_path;  ///< A part of a path that makes it no test, whatever else the path says.
  bool has_inline_tests = false;
};

/// Pairs of first and last line.
using LineRanges = std::vector<std::pair<int, int>>;

/// outline.h and code_graph.h describe the results.
struct FrontEnd {
  std::vector<Definition> (*outline)(std::string_view text);
  /// Writes the statements and control edges of the function with this text. Throws LimitReached if it cannot.
  void (*add_function)(std::string_view text, std::span<const Lexeme> tokens, const MacroContext& macros, Draft& draft);
  std::vector<std::string> (*imported_files)(std::string_view path, std::string_view text, const FileTree& tree);
  LineRanges (*inactive_ranges)(std::string_view text);  ///< May be null.
  Conventions conventions;
};

extern const Lexicon kJavaLexicon, kPythonLexicon, kGoLexicon, kRustLexicon, kJavaScriptLexicon;
extern const FrontEnd kCFrontEnd, kCppFrontEnd, kHeaderFrontEnd, kJavaFrontEnd, kPythonFrontEnd, kGoFrontEnd,
    kRustFrontEnd, kJavaScriptFrontEnd, kTypeScriptFrontEnd, kTsxFrontEnd;

/// Text to put around a function so that it parses as a whole file, as a class around a method.
struct Wrapping {
  const Grammar& (*grammar)();
  std::string_view before;
  std::string_view after;
};

/// An `add_function` for a language that needs no rewriting. It tries each wrapping in turn.
void add_parsed_function(std::string_view text, std::span<const Lexeme> tokens, std::span<const Wrapping> wrappings,
                         const FlowRules& rules, Draft& draft);

/// How definitions are written in a language whose blocks are in braces. Lists are separated by spaces.
struct BraceRules {
  /// What a pair of brackets holds.
  enum class Scope {
    kStatements,
    kMembers,  ///< Statements, and methods that have no keyword.
    kList,     ///< The same, separated by commas and named before a colon.
  };

  const Lexicon& lexicon;
  std::string_view function_word;
  std::string_view arrow;            ///< That of a closure.
  std::string_view container_words;  ///< Their braces hold members.
  std::string_view type_words;
  std::string_view macro_words;
  std::string_view ignored_words;  ///< Their statements define nothing, as imports.
  std::string_view group_words;    ///< Parentheses after them hold several definitions, as in Go's `var (...)`.
  Scope after_parentheses;         ///< What braces in an expression hold after `(...)`,
  Scope otherwise;                 ///< and elsewhere.
  bool ends_at_newline;            ///< A statement needs no semicolon.
  bool name_comes_first;           ///< Before its type, with no colon between.
  /// Whether the text in `#[...]` makes what follows a test. May be null.
  bool (*marks_test)(std::string_view attribute);
};

struct BraceOutline {
  std::vector<Definition> definitions;
  LineRanges tests;
};
BraceOutline brace_outline(std::string_view text, const BraceRules& rules);

/// Of two definitions on one line the first is kept, unless only the second is a function. Returns whether it is added.
bool add_definition(Definition definition, std::vector<Definition>& found);

/// Adds `path`, without its `.` and `..` parts, if the tree has it and `files` does not. Returns whether the tree has
/// it.
bool add_if_present(const FileTree& tree, std::string_view path, std::vector<std::string>& files);

}  // namespace tracevic::lang
