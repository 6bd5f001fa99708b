#include <algorithm>

#include "lang/c/directives.h"
#include "lang/c/rewrite.h"
#include "lang/lexer.h"
#include "lang/syntax.h"

namespace tracevic::lang {
namespace {

using DirectiveKind = Directive::Kind;

class Resolver {
 public:
  explicit Resolver(std::span<const Lexeme> tokens) : tokens_(tokens) { result_.pieces.reserve(tokens.size()); }

  Unconditional run() {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].kind == Lexeme::Kind::kDirective) {
        directive(at);
      } else if (is_live()) {
        keep(piece(at));
      } else {
        result_.strays.push_back(static_cast<int>(at));
      }
    }
    return std::move(result_);
  }

 private:
  enum class State {
    kBranching,  // It has become an `if`.
    kTaking,     // This arm is the one kept.
    kWaiting,    // The next arm is.
    kDone,       // No later arm is.
  };

  bool is_live() const { return open_.empty() || open_.back() == State::kBranching || open_.back() == State::kTaking; }
  Piece piece(size_t at) const { return {tokens_[at], static_cast<int>(at), static_cast<int>(at)}; }

  void keep(const Piece& kept) {
    if (kept.opens()) {
      blocks_.push_back(kept.is('{') && (blocks_.empty() || opens_block(result_.pieces.back(), blocks_.back())));
    } else if (kept.closes() && !blocks_.empty()) {
      blocks_.pop_back();
    }
    result_.pieces.push_back(kept);
  }

  void directive(size_t at) {
    const Directive read = read_directive(tokens_[at].text, 0);
    const bool is_end = read.kind == DirectiveKind::kEndif;
    if (read.opens()) {
      if (open_.size() == kDeepestConditionals) throw LimitReached("conditional directives nest too deep");
      open_.push_back(!is_live()                            ? State::kDone
                      : read.kind == DirectiveKind::kIfZero ? State::kWaiting
                      : holds_statements(at)                ? State::kBranching
                                                            : State::kTaking);
    } else if (read.alternates() && open_.empty()) {
      open_.push_back(State::kDone);  // The `#if` is above the function's head.
    } else if (read.alternates() && open_.back() != State::kBranching) {
      open_.back() = open_.back() == State::kWaiting ? State::kTaking : State::kDone;
    }
    if (!open_.empty() && open_.back() == State::kBranching && (read.opens() || read.alternates() || is_end)) {
      branch(piece(at), read);
    } else if (!is_end && read.kind != DirectiveKind::kElse) {
      result_.strays.push_back(static_cast<int>(at));
    }
    if (is_end && !open_.empty()) open_.pop_back();
  }

  void branch(const Piece& place, const Directive& read) {
    if (!read.opens()) keep(place.as("}"));
    if (read.kind == DirectiveKind::kEndif) return;
    if (read.alternates()) keep(place.as("else", Lexeme::Kind::kKeyword));
    if (read.kind != DirectiveKind::kElse) {
      keep(place.as("if", Lexeme::Kind::kKeyword, Piece::Mark::kDirective));
      keep(place.as("("));
      keep(place.as("0", Lexeme::Kind::kNumber));
      keep(place.as(")"));
    }
    keep(place.as("{"));
  }

  bool is_between_statements() const {
    if (blocks_.empty() || !blocks_.back()) return false;
    const std::vector<Piece>& kept = result_.pieces;
    if (!kept.back().is(':')) return is_one_of(kept.back().text, ";", "{", "}");
    return kept.size() >= 3 && is_one_of(kept[kept.size() - 3].text, ";", "{", "}", ":", "case", "::");
  }

  /// Whether the conditional that opens at `at` stands between statements and each arm is whole statements.
  bool holds_statements(size_t at) const {
    if (!is_between_statements()) return false;
    int nesting = 0;
    int skipped = 0;  // The nesting at which an inner conditional's later arms began.
    int depth = 0;
    const Lexeme* last = nullptr;
    while (++at < tokens_.size()) {
      const Lexeme& token = tokens_[at];
      if (token.kind != Lexeme::Kind::kDirective) {
        if (skipped != 0) continue;
        depth += static_cast<int>(token.opens()) - static_cast<int>(token.closes());
        if (depth < 0 || (last == nullptr && token.text == "else")) return false;
        last = &token;
        continue;
      }
      const Directive read = read_directive(token.text, 0);
      const bool is_end = read.kind == DirectiveKind::kEndif;
      if (read.opens()) {
        ++nesting;
      } else if (nesting > 0) {
        if (read.alternates() && skipped == 0) skipped = nesting;
        if (is_end && nesting-- == skipped) skipped = 0;
      } else if (is_end || read.alternates()) {
        if (depth != 0 || (last != nullptr && !is_one_of(last->text, ";", "}", ":"))) return false;
        if (is_end) return !continues_statement(at);
        last = nullptr;
      }
    }
    return false;
  }

  /// Whether an `else` comes next, perhaps under another conditional.
  bool continues_statement(size_t at) const {
    for (const size_t end = std::min(tokens_.size(), at + kDeepestConditionals); at < end; ++at) {
      if (tokens_[at].kind != Lexeme::Kind::kDirective) return tokens_[at].text == "else";
    }
    return false;
  }

  std::span<const Lexeme> tokens_;
  Unconditional result_;
  std::vector<State> open_;
  std::vector<bool> blocks_;  // For each open bracket, whether it holds statements.
};

}  // namespace

Unconditional resolve_conditionals(std::span<const Lexeme> tokens) {
  return Resolver(tokens).run();
}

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
