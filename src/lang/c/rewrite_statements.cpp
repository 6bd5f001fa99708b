#include <unordered_map>

#include "base/text.h"
#include "lang/c/rewrite.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

using Kind = Lexeme::Kind;

bool is_named_like_loop(std::string_view name) {
  const std::string lower = to_lower(name);
  return lower.find("each") != std::string::npos || lower.find("loop") != std::string::npos;
}

/// The body ends with a brace, so the piece after any other is always there.
class StatementRewriter {
 public:
  StatementRewriter(std::span<const Piece> body, Dialect dialect, const MacroContext& macros, MacroContext::Reach reach)
      : in_(body), dialect_(dialect), macros_(macros), reach_(reach) {
    out_.reserve(body.size() + body.size() / 8);
  }

  std::vector<Piece> run() {
    statements(0, in_.size());
    pair_brackets(out_);
    return std::move(out_);
  }

 private:
  void statements(size_t at, size_t end) {
    while (at < end) at = statement(at, end);
  }

  /// Copies a statement, or the head of one, and returns where the next starts.
  size_t statement(size_t at, size_t end) {
    const Piece& first = in_[at];
    if (first.is('{') || first.is('}') || first.text == "else" || first.text == "do" ||
        (dialect_.classes && first.text == "try")) {
      return copy(at, at + 1);
    }
    if (first.text == "for" && in_[at + 1].is('(')) return for_head(at);
    if (is_one_of(first.text, "if", "while", "switch") || (dialect_.classes && first.text == "catch")) return head(at);
    if (first.text == "case") return case_label(at, end);
    if ((first.is_name() || first.text == "default") && in_[at + 1].is(':')) return end_statement(copy(at, at + 2));
    if (first.is_name() && !(dialect_.classes && is_one_of(first.text, "throw", "delete", "decltype", "using"))) {
      const size_t after = in_[at + 1].is('(') ? in_[at + 1].partner + 1 : at + 1;
      switch (macro_kind(at, after)) {
        case Macro::Kind::kIterator:
          return wrap(first.as("while", Kind::kKeyword, Piece::Mark::kIterator), at, after);
        case Macro::Kind::kGuard:
          return wrap(first.as("if", Kind::kKeyword), at, after);
        case Macro::Kind::kStatement:
          return end_statement(copy(at, after));
        default:
          break;
      }
      // A call before a name is a type, as in `LIST_OF(x) list`; before a type and a name, an attribute.
      if (after > at + 1 && in_[after].kind <= Kind::kQualifier) {
        const bool is_type = in_[after].is_name() && is_one_of(in_[after + 1].text, ";", "=", ",", "[");
        out_.push_back(is_type ? first.as("int", Kind::kTypeWord) : first.as("const", Kind::kQualifier));
        at = after;
      }
    }
    // `static DEFINE_LOCK(name);`
    if (first.kind == Kind::kQualifier && in_[at + 1].is_name() && in_[at + 2].is('(') &&
        is_one_of(in_[in_[at + 2].partner + 1].text, ";", "=")) {
      out_.push_back(in_[at + 1]);
      out_.back().first = first.first;
      at += 2;
    }
    size_t last = at;
    while (last < end && !in_[last].is(';') && !in_[last].is('}')) last = std::max<int>(last, in_[last].partner) + 1;
    return copy(at, last < end && in_[last].is(';') ? last + 1 : last);
  }

  /// What the name or call in [at, after) is, at the start of a statement.
  Macro::Kind macro_kind(size_t at, size_t after) const {
    using enum Macro::Kind;
    const Piece& name = in_[at];
    const Piece& next = in_[after];
    const bool called = after > at + 1;
    if (next.is('}')) return kStatement;
    const bool new_line = next.line > in_[after - 1].line;
    const bool starts_statement =
        next.is_word() || next.is('{') || (new_line && is_one_of(next.text, "*", "(", "++", "--"));
    if (!starts_statement) return kValue;
    const bool declares = !next.is('{') && next.kind != Kind::kKeyword && !new_line;
    if (declares && !called && reach_ == MacroContext::Reach::kFile) return kValue;
    const Macro::Kind defined = macros_.find(name.text, reach_).kind;
    if (defined == kIterator || defined == kGuard || defined == kStatement) return defined;
    if (called && is_named_like_loop(name.text)) return kIterator;
    if (next.is('{')) return called ? kIterator : kGuard;
    if (declares) return called && is_one_of(in_[after + 1].text, "(", "->", ".") ? kIterator : kValue;
    if (next.indent > name.indent) return called && next.is_word() ? kIterator : kValue;
    return called || next.kind == Kind::kKeyword || is_capitals(name.text) ||
                   name.text.find('_') != std::string_view::npos
               ? kStatement
               : kValue;
  }

  size_t head(size_t at) {
    if (in_[at + 1].is('(')) return copy(at, in_[at + 1].partner + 1);
    if (!in_[at + 1].is_word() || !in_[at + 2].is('(')) return copy(at, at + 1);
    const size_t after = in_[at + 2].partner + 1;
    // Either `if constexpr (...)` or a macro that brings its own parentheses.
    return in_[at + 1].is_name() ? wrap(in_[at], at + 1, after) : copy(at, after);
  }

  /// In `for (MACRO(...))` the macro holds the semicolons.
  size_t for_head(size_t at) {
    const size_t close = in_[at + 1].partner;
    const bool macro = in_[at + 2].is_name() && (at + 3 == close || in_[at + 3].partner + 1 == static_cast<int>(close));
    out_.push_back(macro ? in_[at].as("while", Kind::kKeyword, Piece::Mark::kIterator) : in_[at]);
    return copy(at + 1, close + 1);
  }

  /// The value plays no part in the flow, and may be a range.
  size_t case_label(size_t at, size_t end) {
    size_t colon = at;
    while (colon < end && !in_[colon].is(':') && !in_[colon].is(';') && !in_[colon].is('}')) {
      colon = std::max<int>(colon, in_[colon].partner) + 1;
    }
    if (colon >= end || !in_[colon].is(':')) return copy(at, colon);
    out_.push_back(in_[at]);
    out_.push_back(in_[at].as("0", Kind::kNumber));
    return end_statement(copy(colon, colon + 1));
  }

  size_t wrap(const Piece& keyword, size_t at, size_t after) {
    out_.push_back(keyword);
    out_.push_back(in_[at].as("("));
    copy(at, after);
    out_.push_back(in_[after - 1].as(")"));
    return after;
  }

  /// Adds a semicolon. A label needs one only where no statement follows it.
  size_t end_statement(size_t after) {
    if (!in_[after - 1].is(':') || in_[after].is('}') || in_[after].text == "typedef") {
      out_.push_back(in_[after - 1].as(";"));
    }
    return after;
  }

  /// Blocks inside an expression, as of a lambda, hold statements too.
  size_t copy(size_t at, size_t end) {
    for (; at < end; ++at) {
      out_.push_back(in_[at]);
      const size_t close = in_[at].partner;
      if (in_[at].is('{') && close < end && at > 0 && opens_block(in_[at - 1], false) && in_[close - 1].is(';')) {
        statements(at + 1, close);
        at = close - 1;
      }
    }
    return end;
  }

  std::span<const Piece> in_;
  Dialect dialect_;
  const MacroContext& macros_;
  MacroContext::Reach reach_;
  std::vector<Piece> out_;
};

}  // namespace

std::vector<Piece> rewrite_statements(std::span<const Piece> body, Dialect dialect, const MacroContext& macros,
                                      MacroContext::Reach reach) {
  return StatementRewriter(body, dialect, macros, reach).run();
}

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
