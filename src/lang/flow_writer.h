#pragma once

#include <span>
#include <vector>

#include "lang/draft.h"

namespace tracevic::lang {

/// Appends statements to a draft in source order, each linked from the loose ends that those before it left.
class FlowWriter {
 public:
  /// Statements whose successor is not yet known.
  using Ends = std::vector<int>;

  /// `strays` are tokens that the parser did not see. Those between statements become nodes that may or may not run.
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

}  // namespace tracevic::lang
