#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "lang/code_graph.h"

namespace tracevic::lang {

using Texts = std::vector<std::string>;

/// A function's graph, asked about by the text of its statements.
class Function {
 public:
  explicit Function(std::string_view text, std::string_view path = "a.c", const MacroContext& macros = {})
      : graph(build_code_graph(text, language_for(path), macros)) {}

  int index(std::string_view text) const {
    for (size_t at = 0; at < graph.statements.size(); ++at) {
      if (graph.statements[at].text == text) return static_cast<int>(at);
    }
    throw std::runtime_error("no statement " + std::string(text) + " in " + testing::PrintToString(texts()));
  }
  const Statement& operator[](std::string_view text) const { return graph.statements[index(text)]; }

  Texts texts() const {
    Texts found;
    for (const Statement& statement : graph.statements) found.push_back(statement.text);
    return found;
  }

  /// What may run right after it, in source order.
  Texts after(std::string_view text) const {
    Texts found;
    for (const FlowEdge& edge : graph.control) {
      if (edge.from == index(text)) found.push_back(graph.statements[edge.to].text);
    }
    return found;
  }

  /// The statements whose definitions it may use, in source order.
  Texts sources(std::string_view text) const {
    Texts found;
    for (const FlowEdge& edge : graph.data) {
      if (edge.to == index(text)) found.push_back(graph.statements[edge.from].text);
    }
    return found;
  }

  CodeGraph graph;
};

/// The function with these statements, which must parse.
inline Function body(const std::string& statements, std::string_view path = "a.c", const MacroContext& macros = {}) {
  Function function("void f(void) {\n" + statements + "\n}", path, macros);
  EXPECT_TRUE(function.graph.parsed) << statements << ": " << function.graph.limit;
  return function;
}

}  // namespace tracevic::lang
