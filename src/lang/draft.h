#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/code_graph.h"
#include "lang/syntax.h"

namespace tracevic::lang {

/// The variables and access paths of one function, numbered. `p->next` is the base of `p->next->len`.
class Paths {
 public:
  static constexpr int kNone = -1;

  int variable(std::string_view name) { return intern(std::string(name), kNone); }
  /// `sign` is `.` or `->`.
  int member(int base, std::string_view sign, std::string_view name);
  /// All elements of an array are one path.
  int element(int base);
  int target(int pointer);

  size_t size() const { return paths_.size(); }
  const std::string& name(int path) const { return *paths_[path].name; }
  int base(int path) const { return paths_[path].base; }
  /// Whether it may name several places, so that writing one leaves the others.
  bool is_many(int path) const { return paths_[path].many; }

 private:
  struct Path {
    const std::string* name;
    int base;
    int depth;
    bool many;
  };

  int intern(std::string name, int base, bool many = false);

  std::unordered_map<std::string, int> numbers_;
  std::vector<Path> paths_;
};

struct Access {
  enum class Mode {
    kRead,      ///< The path and all that lies under it.
    kThrough,   ///< Only on the way to something under it.
    kWrite,     ///< Replaces the value.
    kMayWrite,  ///< Leaves earlier values possible.
  };

  int path;
  Mode mode;

  bool writes() const { return mode == Mode::kWrite || mode == Mode::kMayWrite; }
};

/// Collects what one statement reads and writes.
class AccessReader {
 public:
  AccessReader(std::span<const Piece> pieces, Paths& paths, std::vector<Access>& accesses, bool nests)
      : pieces_(pieces), paths_(paths), accesses_(accesses), nests_(nests) {}

  void read(const SyntaxNode& node);
  /// The names that a declarator declares.
  void declare(const SyntaxNode& declarator);
  /// Declares a child that its parent declares, and reads any other.
  void bind(const SyntaxNode& child);
  /// A loop macro may set any variable that it is given.
  void read_iterator(const SyntaxNode& condition);
  /// A method whose result is dropped is called for its effect on its object.
  void read_effect(const SyntaxNode& call);

 private:
  int path_of(const SyntaxNode& node, bool read_parts);
  void write(const SyntaxNode& target, Access::Mode mode);
  void read_call(const SyntaxNode& call);

  std::span<const Piece> pieces_;
  Paths& paths_;
  std::vector<Access>& accesses_;
  bool nests_;  // As in FlowRules: what an inner block writes belongs to its own statements.
};

/// A guess from tokens alone, for text with no syntax tree: each path is read, or written if a `=` follows it.
void guess_accesses(std::span<const Lexeme> tokens, Paths& paths, std::vector<Access>& accesses);

/// A code graph under construction, with what each statement reads and writes.
struct Draft {
  CodeGraph graph;
  Paths paths;
  std::vector<std::vector<Access>> accesses;  ///< For each statement.

  /// Appends a statement that spans `tokens`, and returns its index.
  int add(Statement::Kind kind, std::span<const Lexeme> tokens, int parent);
  /// Appends a statement for tokens that were not parsed, guessing at its kind and accesses.
  int add_line(std::span<const Lexeme> tokens, int parent);

  /// The graph, with its accesses named and its edges sorted.
  CodeGraph finish() &&;
};

/// Appends statements to a draft in source order, each linked from the loose ends that those before it left.
class FlowWriter {
 public:
  /// Statements whose successor is not yet known.
  using Ends = std::vector<int>;

  /// `strays` are the tokens that the parser did not see, such as directives. Those between statements become nodes
  /// that may or may not run.
  FlowWriter(std::span<const Lexeme> tokens, std::span<const int> strays, Draft& draft)
      : tokens_(tokens), strays_(strays), draft_(draft) {}

  /// Adds the statement that spans the tokens `first` to `last`. It becomes the only loose end.
  int add(Statement::Kind kind, int first, int last);
  /// Adds the strays before `token`.
  void add_strays(int token);
  void link(const Ends& from, int to);
  /// Adds to the loose ends.
  void join(const Ends& more) { ends.insert(ends.end(), more.begin(), more.end()); }
  /// The index that the next statement will get.
  int next() const { return static_cast<int>(draft_.graph.statements.size()); }

  Ends ends;
  int parent = -1;

 private:
  std::span<const Lexeme> tokens_;
  std::span<const int> strays_;  // Those still to come.
  Draft& draft_;
};

/// Where languages differ in their control flow, beyond what the roles of their nodes say.
struct FlowRules {
  /// Blocks inside an expression, as of a closure or of Rust's `match`, get statements of their own.
  bool nests = false;
  std::string_view exit_calls;  ///< Calls that never return, separated by spaces.
};

/// Writes the statements of a function's body, with their control edges and accesses. `root` was parsed from `pieces`.
void add_control_flow(const SyntaxNode& root, std::span<const Piece> pieces, FlowWriter& flow, Draft& draft);

/// The same for a whole function, whose text starts with the first piece. False if `root` holds no function.
bool add_function_flow(const SyntaxNode& root, std::span<const Piece> pieces, const FlowRules& rules, FlowWriter& flow,
                       Draft& draft);

/// An edge from each write to each other statement that may read its value, by reaching definitions over the draft's
/// control edges. A read of `p->len` sees writes of `p`, and a read of `p` as a whole sees writes of `p->len`.
/// Throws LimitReached if that takes too many steps or edges.
std::vector<FlowEdge> find_data_flow(const Draft& draft);

}  // namespace tracevic::lang
