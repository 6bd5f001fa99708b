#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "lang/lexer.h"

struct TSLanguage;

namespace tracevic::lang {

/// What a syntax node means to control and data flow, whatever its grammar calls it.
enum class SyntaxRole : uint8_t {
  kOther,
  // Those from here to kFullMatch hold statements, and all up to kThrow are statements.
  kBlock,
  kIf,
  kElif,
  kWhile,
  kDo,
  kFor,
  kRangeFor,
  kSwitch,
  kMatch,      ///< A switch that `break` does not leave.
  kFullMatch,  ///< The same, in which some arm always matches.
  kCase,       ///< Falls through to the next.
  kArm,        ///< Does not.
  kLabeled,
  kLoopLabel,  ///< A child of the loop that it names.
  kGoto,
  kBreak,
  kContinue,
  kReturn,
  kThrow,
  kTry,
  kCatch,
  kFinally,
  kWith,  ///< A head, and a body that runs once.
  kDefer,
  kFunction,   ///< Or a closure.
  kPropagate,  ///< Returns if its operand is an error.
  kExpressionStatement,
  kDeclaration,  ///< Reads only its values.
  kBinding,      ///< Declares its names and declarators, and reads its other children.
  kAssignment,
  kUpdate,
  kCall,
  kMember,
  kSubscript,
  kPointer,  ///< `*p` or `&x`.
  kBorrow,   ///< `&x` or `&mut x`, of which only the second may write.
  kWrapper,  ///< Stands for its last child, as parentheses and casts do.
  kList,     ///< Assigning to it assigns to each child.
  kName,
  kThis,    ///< `this`, where a member can also be named without it.
  kOpaque,  ///< Holds no variable; its children are not kept.
};

/// What a syntax node is to its parent.
enum class SyntaxField : uint8_t {
  kNone,
  kCondition,
  kBody,
  kAlternative,
  kType,
  kDeclarator,
  kValue,
  kLabel,
  kName,    ///< Declared by a binding or a head. Elsewhere it is no variable, as the name of a method.
  kObject,  ///< Whose method is called.
};

struct NodeRole {
  std::string_view types;  ///< Separated by spaces.
  SyntaxRole role;
};

struct FieldRole {
  std::string_view names;
  SyntaxField field;
};

/// A tree-sitter grammar, with its node and field numbers mapped to roles.
class Grammar {
 public:
  Grammar(const TSLanguage* language, std::span<const NodeRole> roles, std::span<const FieldRole> fields);

  const TSLanguage* language() const { return language_; }
  SyntaxRole role(uint16_t symbol) const { return symbol < roles_.size() ? roles_[symbol] : SyntaxRole::kOther; }
  SyntaxField field(uint16_t id) const { return fields_[id]; }

 private:
  const TSLanguage* language_;
  std::vector<SyntaxRole> roles_;
  std::vector<SyntaxField> fields_;
};

/// A token as the parser is to see it. It stands for the tokens `first` to `last` of the function's text, which is
/// how statements keep their own lines and text through every rewrite.
struct Piece : Lexeme {
  enum class Mark : uint8_t {
    kNone,
    kDirective,  ///< An `if` made from a conditional directive.
    kIterator,   ///< A `while` made from a loop macro.
  };

  int first;
  int last;
  int partner = -1;  ///< The index of the matching bracket, once `pair_brackets` has run.
  Mark mark = Mark::kNone;

  /// Another text in the same place.
  Piece as(std::string_view other, Kind other_kind = Kind::kSign, Mark other_mark = Mark::kNone) const {
    return {{other, other_kind, true, line, indent}, first, last, -1, other_mark};
  }
};

/// A named node of a syntax tree. A tree is one array in preorder, so a node's children follow it.
struct SyntaxNode {
  SyntaxRole role;
  SyntaxField field;
  int size;   ///< Of its subtree.
  int first;  ///< Its first piece.
  int last;
  std::string_view text;  ///< Of its last token, which for a name inside a string is only a part of a piece.

  class Iterator {
   public:
    explicit Iterator(const SyntaxNode* node) : node_(node) {}
    const SyntaxNode& operator*() const { return *node_; }
    void operator++() { node_ += node_->size; }
    bool operator==(const Iterator&) const = default;

   private:
    const SyntaxNode* node_;
  };

  /// Its children.
  Iterator begin() const { return Iterator(this + 1); }
  Iterator end() const { return Iterator(this + size); }

  /// These are null if there is no such child.
  const SyntaxNode* first_child() const { return size > 1 ? this + 1 : nullptr; }
  const SyntaxNode* last_child() const;
  const SyntaxNode* child(SyntaxField wanted) const;
  /// Its body; in a grammar that does not name one, a block that is its last child.
  const SyntaxNode* body() const;
};

struct Syntax {
  std::vector<SyntaxNode> nodes;  ///< Empty after a syntax error.
  int error_line = 0;             ///< About where the parser stopped.
};

/// Parses a function's body, and gives up soon after the first error. Throws LimitReached if the tree is too deep.
Syntax parse_body(std::span<const Piece> body, const Grammar& grammar);

/// Parses `text` between two other texts. `tokens` point into `text`, and the nodes' pieces are indices into them.
Syntax parse_text(std::string_view before, std::string_view text, std::string_view after,
                  std::span<const Lexeme> tokens, const Grammar& grammar);

// Past any of these a function's graph degrades to line nodes. All count work, so a graph is the same on any machine.
inline constexpr size_t kMostFunctionTokens = 100'000;
inline constexpr size_t kMostStatements = 8'000;
inline constexpr size_t kDeepestBrackets = 100;
inline constexpr size_t kDeepestConditionals = 32;
inline constexpr size_t kDeepestSyntax = 1'000;
inline constexpr size_t kParserStepsPerToken = 50;
inline constexpr size_t kMostFlowEdges = 250'000;
inline constexpr size_t kMostSolverSteps = 30'000'000;

/// Why a function gets no real graph. It never leaves `build_code_graph`, which reports it as `CodeGraph::limit`.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline LimitReached syntax_error_near(int line) {
  return LimitReached("a syntax error near line " + std::to_string(line + 1) + " of the function");
}

}  // namespace tracevic::lang
