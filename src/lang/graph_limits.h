#pragma once

#include <cstddef>
#include <stdexcept>

namespace tracevic::lang {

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

}  // namespace tracevic::lang
