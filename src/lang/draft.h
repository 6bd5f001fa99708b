#pragma once

#include <span>
#include <vector>

#include "lang/accesses.h"
#include "lang/code_graph.h"

namespace tracevic::lang {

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

}  // namespace tracevic::lang
