#include "lang/draft.h"

#include <algorithm>
#include <utility>

#include "lang/scan.h"

namespace tracevic::lang {
namespace {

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

}  // namespace tracevic::lang
