#include <unordered_map>

#include "lang/rewrite.h"

namespace tracevic::lang {

std::vector<Piece> apply_definitions(std::span<const Piece> body, const MacroContext& macros) {
  using enum Macro::Kind;
  std::unordered_map<std::string_view, Macro> known;
  std::vector<Piece> out;
  out.reserve(body.size());
  for (size_t at = 0; at < body.size(); ++at) {
    Macro macro;
    if (body[at].is_name() && at + 1 < body.size()) {
      const auto [place, added] = known.try_emplace(body[at].text);
      if (added) place->second = macros.find(body[at].text, MacroContext::Reach::kHeaders);
      if (!place->second.takes_arguments || body[at + 1].is('(')) macro = place->second;
    }
    const size_t last = macro.takes_arguments ? body[at + 1].partner : at;
    Piece whole = body[at];
    whole.last = body[last].last;
    // An empty definition is often one of two, as for a logging macro: where a call would parse, it stays.
    const bool stands_alone = macro.kind == kAttribute && (out.empty() || !out.back().is_word()) &&
                              !body[last + 1].is_word() && !body[last + 1].is('{');
    if (macro.kind == kOperator) {
      out.push_back(whole.as("+"));
    } else if (macro.kind == kLabel) {
      out.push_back(whole.as("case", Lexeme::Kind::kKeyword));
      out.push_back(whole.as("0", Lexeme::Kind::kNumber));
      if (!body[last + 1].is(':')) out.push_back(whole.as(":"));
    } else if (macro.kind != kListPart && (macro.kind != kAttribute || stands_alone)) {
      out.push_back(body[at]);
      continue;
    }
    at = last;
  }
  pair_brackets(out);
  return out;
}

}  // namespace tracevic::lang
