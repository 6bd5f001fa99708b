#include "lang/code_graph.h"

#include <algorithm>

#include "lang/conditionals.h"
#include "lang/control_flow.h"
#include "lang/data_flow.h"
#include "lang/graph_limits.h"
#include "lang/rewrite.h"
#include "lang/signature.h"

namespace tracevic::lang {
namespace {

using Reach = MacroContext::Reach;

struct ParsedBody {
  std::vector<Piece> pieces;
  Syntax syntax;
};

/// The likelier first.
std::vector<const Grammar*> grammars_for(std::span<const Lexeme> tokens, const Language& language) {
  if (language.other_grammar == nullptr) return {&language.grammar()};
  const auto is_sign = [&](const Lexeme& token) {
    return std::ranges::find(language.other_signs, token.text) != language.other_signs.end();
  };
  if (std::ranges::any_of(tokens, is_sign)) return {&language.other_grammar(), &language.grammar()};
  return {&language.grammar(), &language.other_grammar()};
}

/// Headers are read only if every grammar fails without them.
ParsedBody parse(std::vector<Piece> body, const std::vector<const Grammar*>& grammars, const MacroContext& macros) {
  pair_brackets(body);
  int error_line = 0;
  for (const Reach reach : {Reach::kFile, Reach::kHeaders}) {
    if (reach == Reach::kHeaders) body = apply_definitions(body, macros);
    for (const Grammar* grammar : grammars) {
      const Dialect dialect = grammar->dialect();
      std::vector<Piece> pieces = rewrite_statements(rewrite_expressions(body, dialect), dialect, macros, reach);
      Syntax syntax = parse_body(pieces, *grammar);
      if (!syntax.nodes.empty()) return {std::move(pieces), std::move(syntax)};
      if (grammar == grammars.front()) error_line = syntax.error_line;
    }
  }
  throw LimitReached("a syntax error near line " + std::to_string(error_line + 1) + " of the function");
}

void add_signature(const Signature& signature, std::span<const Piece> pieces, std::span<const Lexeme> tokens,
                   FlowWriter& flow, Draft& draft) {
  flow.add(Statement::Kind::kSignature, 0, pieces[signature.end - 1].last);
  for (const std::string_view name : signature.parameters) {
    draft.accesses.back().push_back({draft.paths.variable(name), Access::Mode::kWrite});
  }
  for (const auto [first, open, last] : signature.initializers) {
    flow.add(Statement::Kind::kAssignment, pieces[first].first, pieces[last].last);
    const int value = pieces[open].first;
    guess_accesses(tokens.subspan(value, pieces[last].last - value), draft.paths, draft.accesses.back());
    if (open == first + 1)
      draft.accesses.back().push_back({draft.paths.variable(pieces[first].text), Access::Mode::kWrite});
  }
}

CodeGraph parsed_graph(std::span<const Lexeme> tokens, const Language& language, const MacroContext& macros) {
  if (tokens.size() > kMostFunctionTokens) throw LimitReached("the function has too many tokens");
  auto [pieces, strays] = resolve_conditionals(tokens);
  pair_brackets(pieces);
  const Signature signature = read_signature(pieces);
  const ParsedBody body = parse({pieces.begin() + signature.body, pieces.begin() + signature.body_end},
                                grammars_for(tokens, language), macros);
  Draft draft;
  FlowWriter flow(tokens, strays, draft);
  add_signature(signature, pieces, tokens, flow, draft);
  add_control_flow(body.syntax.nodes.front(), body.pieces, flow, draft);
  draft.graph.data = find_data_flow(draft);
  draft.graph.parsed = true;
  return std::move(draft).finish();
}

CodeGraph line_graph(std::span<const Lexeme> tokens, std::string limit) {
  Draft draft;
  draft.graph.limit = std::move(limit);
  while (!tokens.empty()) {
    size_t count = 1;
    while (count < tokens.size() && tokens[count].line == tokens[count - 1].last_line()) ++count;
    const auto line = tokens.first(count);
    tokens = tokens.subspan(count);
    if (std::ranges::all_of(line, [](const Lexeme& token) { return token.is('{') || token.is('}'); })) continue;
    if (const int added = draft.add_line(line, -1); added > 0) draft.graph.control.push_back({added - 1, added});
  }
  try {
    draft.graph.data = find_data_flow(draft);
  } catch (const LimitReached& reached) {
    if (draft.graph.limit != reached.what()) draft.graph.limit.append("; ").append(reached.what());
  }
  return std::move(draft).finish();
}

}  // namespace

int CodeGraph::statement_at(int line) const {
  const auto found =
      std::ranges::partition_point(statements, [&](const Statement& each) { return each.last_line < line; });
  return found != statements.end() && found->first_line <= line ? static_cast<int>(found - statements.begin()) : -1;
}

size_t CodeGraph::bytes() const {
  size_t total = sizeof(CodeGraph) + limit.size() + statements.capacity() * sizeof(Statement) +
                 (control.capacity() + data.capacity()) * sizeof(FlowEdge);
  for (const Statement& statement : statements) {
    total += statement.text.capacity();
    for (const auto* names : {&statement.defines, &statement.uses}) {
      total += names->capacity() * sizeof(std::string);
      for (const std::string& name : *names) total += name.size();
    }
  }
  return total;
}

CodeGraph build_code_graph(std::string_view function_text, const Language& language, const MacroContext& macros) {
  const std::vector<Lexeme> tokens = tokenize(function_text);
  try {
    return parsed_graph(tokens, language, macros);
  } catch (const LimitReached& reached) {
    return line_graph(tokens, reached.what());
  }
}

}  // namespace tracevic::lang
