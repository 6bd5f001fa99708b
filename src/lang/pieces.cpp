#include "lang/pieces.h"

#include "lang/graph_limits.h"
#include "lang/scan.h"

namespace tracevic::lang {

void pair_brackets(std::vector<Piece>& pieces) {
  std::vector<int> open;
  for (int at = 0; at < static_cast<int>(pieces.size()); ++at) {
    Piece& piece = pieces[at];
    if (piece.opens()) {
      if (open.size() == kDeepestBrackets) throw LimitReached("brackets nest too deep");
      open.push_back(at);
    } else if (piece.closes()) {
      const char wanted = piece.is(')') ? '(' : piece.is(']') ? '[' : '{';
      if (open.empty() || !pieces[open.back()].is(wanted)) throw LimitReached("brackets do not balance");
      piece.partner = open.back();
      pieces[open.back()].partner = at;
      open.pop_back();
    }
  }
  if (!open.empty()) throw LimitReached("brackets do not balance");
}

bool opens_block(const Lexeme& before, bool in_block) {
  if (before.is(')') || before.is('(') || before.is(';')) return true;
  return in_block && is_one_of(before.text, "{", "}", ":", "else", "do", "try");
}

}  // namespace tracevic::lang
