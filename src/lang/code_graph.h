#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lang/c/macros.h"
#include "lang/language.h"

namespace tracevic::lang {

/// A node of a code graph. That of an `if`, a loop or a `switch` is only its head.
struct Statement {
  enum class Kind {
    kSignature,
    kDeclaration,
    kAssignment,
    kCall,
    kCondition,
    kLoop,
    kSwitch,
    kLabel,
    kReturn,
    kJump,
    kDirective,
    kOther,
  };

  Kind kind;
  int first_line;  ///< 0-based within the function's text.
  int last_line;
  /// The innermost condition, loop or switch that encloses it, or -1. The head of a `do` loop follows its body.
  int parent;
  std::string text;  ///< White space folded, comments dropped.
  /// Variables and access paths, such as `p->len`, `*p` and `a[]`.
  std::vector<std::string> defines;
  std::vector<std::string> uses;
  bool may_return = false;  ///< It is no `return`, and yet may leave the function, as with Rust's `?`.
};

/// Between two statements, by index.
struct FlowEdge {
  int from;
  int to;

  friend auto operator<=>(const FlowEdge&, const FlowEdge&) = default;
};

/// The statements of one function and the flow between them.
struct CodeGraph {
  std::vector<Statement> statements;  ///< In source order.
  std::vector<FlowEdge> control;      ///< `to` may run right after `from`. Sorted.
  std::vector<FlowEdge> data;         ///< `to` may use what `from` defined. Sorted.
  bool parsed = false;                ///< If not, there is one node for each line of code, in sequence.
  std::string limit;                  ///< Why it is not parsed.

  /// The first statement on `line`, or -1.
  int statement_at(int line) const;
  size_t bytes() const;
};

/// The graph of one function's text, as `text_of` gives it. Any bytes are accepted. Thread-safe.
CodeGraph build_code_graph(std::string_view function_text, const Language& language, const MacroContext& macros = {});

}  // namespace tracevic::lang
