#include "lang/code_graph.h"

#include <algorithm>
#include <utility>

#include "lang/front_end.h"
#include "lang/lexer.h"
#include "lang/syntax.h"

namespace tracevic::lang {
namespace {

CodeGraph parsed_graph(std::string_view text, std::span<const Lexeme> tokens, const Language& language,
                       const MacroContext& macros) {
  if (!language.is_known()) throw LimitReached("its language is not known");
  if (tokens.size() > kMostFunctionTokens) throw LimitReached("the function has too many tokens");
  Draft draft;
  language.front_end->add_function(text, tokens, macros, draft);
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

using Kind = Statement::Kind;

Kind guess_kind(std::span<const Lexeme> tokens) {
  while (tokens.size() > 1 && (tokens.front().is('}') || tokens.front().text == "else")) tokens = tokens.subspan(1);
  const Lexeme& first = tokens.front();
  if (first.kind == Lexeme::Kind::kDirective) return Kind::kDirective;
  if (first.text == "if") return Kind::kCondition;
  if (first.text == "switch") return Kind::kSwitch;
  if (first.text == "return") return Kind::kReturn;
  if (is_one_of(first.text, "for", "while")) return Kind::kLoop;
  if (is_one_of(first.text, "goto", "break", "continue")) return Kind::kJump;
  if (first.text == "case" || (tokens.size() == 2 && tokens[1].is(':'))) return Kind::kLabel;
  if (first.is_word() && first.kind != Lexeme::Kind::kKeyword &&
      (!first.is_name() || (tokens.size() > 1 && tokens[1].is_name()))) {
    return Kind::kDeclaration;
  }
  if (std::ranges::any_of(tokens, &Lexeme::assigns)) return Kind::kAssignment;
  return first.is_name() && tokens.size() > 1 && tokens[1].is('(') ? Kind::kCall : Kind::kOther;
}

void sort_edges(std::vector<FlowEdge>& edges) {
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
}

}  // namespace

void add_parsed_function(std::string_view text, std::span<const Lexeme> tokens, std::span<const Wrapping> wrappings,
                         const FlowRules& rules, Draft& draft) {
  if (tokens.empty()) throw LimitReached("the text is not a function");
  std::vector<Piece> pieces;
  pieces.reserve(tokens.size() + 1);
  for (int at = 0; at < tokens.size(); ++at) pieces.push_back({tokens[at], at, at});
  pieces.push_back(pieces.back().as(";"));  // So that there is a piece after every node.
  int error_line = -1;
  for (const Wrapping& wrapping : wrappings) {
    const Syntax syntax =
        parse_text(wrapping.before, text.substr(mark_size(text)), wrapping.after, tokens, wrapping.grammar());
    FlowWriter flow(tokens, {}, draft);
    if (syntax.nodes.empty()) {
      error_line = std::max(error_line, syntax.error_line);
    } else if (add_function_flow(syntax.nodes.front(), pieces, rules, flow, draft)) {
      return;
    }
  }
  throw error_line < 0 ? LimitReached("the text is not a function") : syntax_error_near(error_line);
}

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
  const std::vector<Lexeme> tokens = tokenize(function_text, language.lexicon);
  try {
    return parsed_graph(function_text, tokens, language, macros);
  } catch (const LimitReached& reached) {
    return line_graph(tokens, reached.what());
  }
}

int Draft::add(Kind kind, std::span<const Lexeme> tokens, int parent) {
  graph.statements.push_back({kind, tokens.front().line, tokens.back().last_line(), parent, spell(tokens)});
  accesses.emplace_back();
  return static_cast<int>(graph.statements.size()) - 1;
}

int Draft::add_line(std::span<const Lexeme> tokens, int parent) {
  const int added = add(guess_kind(tokens), tokens, parent);
  guess_accesses(tokens, paths, accesses.back());
  return added;
}

CodeGraph Draft::finish() && {
  // For each path, the last statement that lists it.
  std::vector<int> defined(paths.size(), -1);
  std::vector<int> used(paths.size(), -1);
  for (int at = 0; at < static_cast<int>(accesses.size()); ++at) {
    Statement& statement = graph.statements[at];
    for (const Access& access : accesses[at]) {
      if (access.writes()) {
        if (std::exchange(defined[access.path], at) != at) statement.defines.push_back(paths.name(access.path));
        continue;
      }
      const auto known = static_cast<std::ptrdiff_t>(statement.uses.size());
      for (int path = access.path; path != Paths::kNone && std::exchange(used[path], at) != at;) {
        statement.uses.push_back(paths.name(path));
        path = paths.base(path);
      }
      std::reverse(statement.uses.begin() + known, statement.uses.end());
    }
  }
  sort_edges(graph.control);
  sort_edges(graph.data);
  return std::move(graph);
}

int FlowWriter::add(Statement::Kind kind, int first, int last) {
  add_strays(first);
  while (!strays_.empty() && strays_.front() <= last) strays_ = strays_.subspan(1);
  const int added = draft_.add(kind, tokens_.subspan(first, last - first + 1), parent);
  link(ends, added);
  ends.assign(1, added);
  return added;
}

void FlowWriter::add_strays(int token) {
  if (strays_.empty() || strays_.front() >= token) return;
  const Ends around = ends;
  while (!strays_.empty() && strays_.front() < token) {
    const int first = strays_.front();
    size_t count = 1;
    while (count < strays_.size() && strays_[count] == first + static_cast<int>(count) &&
           tokens_[strays_[count]].line == tokens_[first].line) {
      ++count;
    }
    strays_ = strays_.subspan(count);
    const int added = draft_.add_line(tokens_.subspan(first, count), parent);
    link(ends, added);
    ends.assign(1, added);
  }
  // Where nothing runs, strays do not either.
  if (around.empty()) ends.clear();
  join(around);
}

void FlowWriter::link(const Ends& from, int to) {
  for (const int end : from) draft_.graph.control.push_back({end, to});
  if (draft_.graph.statements.size() > kMostStatements) throw LimitReached("the function has too many statements");
  if (draft_.graph.control.size() > kMostFlowEdges) throw LimitReached("control flow has too many edges");
}

}  // namespace tracevic::lang
