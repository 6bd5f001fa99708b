#include <algorithm>

#include "lang/c/rewrite.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

using Kind = Lexeme::Kind;

/// The most words of one declaration that are weighed together.
constexpr size_t kLongestRun = 16;
constexpr size_t kLongestTemplateArguments = 64;

bool is_class_keyword(std::string_view word) {
  return is_one_of(word, "new", "delete", "throw", "using", "namespace", "typename", "template", "class", "operator",
                   "and", "or", "not", "xor", "co_await", "co_return", "co_yield", "mutable", "noexcept", "override",
                   "final", "virtual", "explicit", "friend", "public", "private", "protected", "try", "catch");
}

/// A name that is no keyword of the dialect.
bool is_free_name(const Lexeme& token, Dialect dialect) {
  return token.is_name() && !(dialect.classes && is_class_keyword(token.text));
}

/// The `>` before `end` that closes the `<` at `open`, or `open` if it is a comparison.
size_t skip_template_arguments(std::span<const Piece> body, size_t open, size_t end) {
  int depth = 0;
  for (size_t at = open; at < std::min(end, open + kLongestTemplateArguments) && !body[open].spaced; ++at) {
    depth += body[at].is('<') ? 1 : body[at].is('>') ? -1 : body[at].text == ">>" ? -2 : 0;
    if (depth <= 0) return at;
    if (body[at].opens()) at = body[at].partner;
  }
  return open;
}

/// Whether the pieces from `start` on may be an expression: not a type, an operator, a designator or statements.
bool is_expression(std::span<const Piece> body, size_t start, Dialect dialect) {
  const size_t end = body.size();
  const Piece& first = body[start];
  const Piece& last = body[end - 1];
  if (first.is_word() && !first.is_name() && first.text != "sizeof") {
    return dialect.classes && first.kind == Kind::kTypeWord && end > start + 1 && body[start + 1].opens();
  }
  if (first.is('.') || (!dialect.classes && (first.is('{') || first.is('[')))) return false;
  if (last.kind == Kind::kQualifier || last.kind == Kind::kTypeWord) return false;
  if (last.kind == Kind::kSign && !last.closes()) {
    return end > start + 1 && (is_one_of(last.text, "++", "--", "...") || (dialect.classes && last.is('>')));
  }
  bool conditional = false;
  for (size_t at = start; at < end; ++at) {
    conditional |= body[at].is('?');
    if (body[at].is(';') || (body[at].is(':') && !conditional)) return false;
    if (at == start + 1 && is_free_name(first, dialect) && is_free_name(body[at], dialect) &&
        last.kind != Kind::kString)
      return false;
    if (body[at].opens()) at = body[at].partner;
  }
  return true;
}

/// The body ends with a brace, so the piece after any other is always there.
class ExpressionRewriter {
 public:
  ExpressionRewriter(std::span<const Piece> body, Dialect dialect) : in_(body), dialect_(dialect) {
    out_.reserve(body.size());
  }

  std::vector<Piece> run() {
    copy(0, in_.size());
    pair_brackets(out_);
    return std::move(out_);
  }

 private:
  bool is_name(size_t at) const { return is_free_name(in_[at], dialect_); }
  bool is_specifier(size_t at) const { return in_[at].is_name() ? is_name(at) : in_[at].kind <= Kind::kQualifier; }
  /// Past the word at `at` and its arguments, if it has any.
  size_t after_call(size_t at) const { return in_[at + 1].is('(') ? in_[at + 1].partner + 1 : at + 1; }

  void put(Piece piece) {
    if (dropped_ >= 0) piece.first = dropped_;
    dropped_ = -1;
    out_.push_back(piece);
  }

  /// What is dropped becomes part of the next piece.
  size_t drop(size_t at, size_t end) {
    if (dropped_ < 0) dropped_ = in_[at].first;
    return end;
  }

  size_t replace(size_t at, size_t end, std::string_view text, Kind kind) {
    Piece piece = in_[at].as(text, kind);
    piece.last = in_[end - 1].last;
    put(piece);
    return end;
  }

  void copy(size_t at, size_t end) {
    while (at < end) {
      if (in_[at].kind == Kind::kString) {
        at = strings(at);
      } else if (in_[at].kind == Kind::kTagWord || (dialect_.classes && in_[at].text == "class")) {
        at = tagged_type(at);
      } else if (is_specifier(at)) {
        at = word(at);
      } else if (in_[at].text == "->*") {
        at = replace(at, at + 1, "+", Kind::kSign);
      } else {
        put(in_[at].kind == Kind::kNumber ? in_[at].as("0", Kind::kNumber) : in_[at]);
        ++at;
      }
    }
  }

  /// Literals and the macros among them become one literal.
  size_t strings(size_t at) {
    size_t end = at;
    while (in_[end].kind == Kind::kString || is_name(end)) end = in_[end].is_name() ? after_call(end) : end + 1;
    return replace(at, end, "\"\"", Kind::kString);
  }

  /// A type that is defined in place holds no flow.
  size_t tagged_type(size_t at) {
    size_t open = at + 1 + static_cast<size_t>(in_[at + 1].text == "class");
    if (in_[open].is_name()) ++open;
    if (dialect_.classes && in_[open].is(':')) {
      while (open < at + 4 * kLongestRun && !is_one_of(in_[open].text, "{", "}", ";", ")")) ++open;
    }
    if (!in_[open].is('{')) return in_[at].is_name() ? replace(at, at + 1, "class", Kind::kName) : specifiers(at);
    const size_t end = in_[open].partner + 1;
    replace(at, end, "int", Kind::kTypeWord);
    if (in_[end].is(';')) put(in_[end].as("_", Kind::kName));
    return end;
  }

  /// As in `int (WINAPI *handler)(void)`.
  bool is_calling_convention(size_t at) const {
    if (at < 2 || !in_[at - 1].is('(') || !in_[at + 1].is('*') || in_[at - 2].kind > Kind::kTypeWord) return false;
    const size_t close = in_[at - 1].partner;
    return close <= at + 3 && in_[close + 1].is('(');
  }

  /// `(u8)*p` could be a product; its spacing says that it is not.
  bool is_cast_type(size_t at) const {
    if (at < 2 || !in_[at - 1].is('(') || !in_[at + 1].is(')') || !is_one_of(in_[at + 2].text, "*", "&")) return false;
    const Piece& before = in_[at - 2];
    const bool operand = before.text == "return" || (before.kind == Kind::kSign && !before.closes() && !before.is('>'));
    return operand && !in_[at + 3].spaced;
  }

  /// Whether the macros in [at, end) follow an array's bounds or a lambda's parameters.
  bool annotates(size_t at, size_t end) const {
    if (at == 0 || !in_[at - 1].closes() || in_[at - 1].partner == 0) return false;
    const Piece& owner = in_[in_[at - 1].partner - 1];
    if (in_[at - 1].is(')')) return dialect_.classes && owner.is(']') && in_[end].is('{');
    return in_[at - 1].is(']') && owner.text != "delete" && is_one_of(in_[end].text, ";", "=", ",");
  }

  size_t word(size_t at) {
    const std::string_view text = in_[at].text;
    if (is_one_of(text, "__attribute__", "__attribute", "__declspec", "_Pragma", "__extension__", "__restrict")) {
      return drop(at, text.ends_with("extension__") || text.ends_with("restrict") ? at + 1 : after_call(at));
    }
    if (is_one_of(text, "typeof", "__typeof__", "__typeof", "__auto_type")) {
      return replace(at, after_call(at), "int", Kind::kTypeWord);
    }
    if (is_one_of(text, "asm", "__asm__", "__asm")) {
      size_t last = at;
      while (in_[last + 1].is_word()) ++last;
      const bool names_register = !out_.empty() && out_.back().is_name();
      return names_register ? drop(at, after_call(last)) : replace(at, after_call(last), "0", Kind::kNumber);
    }
    if (!in_[at].is_name()) return specifiers(at);
    if (is_calling_convention(at)) return drop(at, at + 1);
    if (is_cast_type(at)) return replace(at, at + 1, "int", Kind::kTypeWord);
    size_t next = after_call(at);
    for (size_t count = 0; count < kLongestRun && is_name(next); ++count) next = after_call(next);
    if (in_[next].kind == Kind::kString) return strings(at);
    if (annotates(at, next)) return drop(at, next);
    return in_[at + 1].is('(') ? call(at) : specifiers(at);
  }

  /// A run of words has room for one type and one name. Attribute macros make up the rest.
  size_t specifiers(size_t start) {
    size_t names[kLongestRun];
    size_t count = 0;
    bool typed = !out_.empty() && (out_.back().is('*') || out_.back().kind == Kind::kTypeWord);
    size_t end = start;
    for (; end - start < kLongestRun && is_specifier(end); ++end) {
      const Piece& piece = in_[end];
      // A macro that is a statement by itself has a line to itself.
      if (end == start + 1 && count == 1 && !typed && piece.line != in_[start].line) break;
      if (end > start && (piece.text.starts_with("__attribute") || piece.text.ends_with("typeof") ||
                          is_one_of(piece.text, "__typeof__", "asm", "__asm__"))) {
        break;
      }
      typed |= piece.kind == Kind::kTypeWord || piece.kind == Kind::kTagWord;
      if (piece.is_name() && (end == start || in_[end - 1].kind != Kind::kTagWord)) names[count++] = end;
    }
    const Piece& next = in_[end];
    const bool cast = next.is(')') && count > 0 && in_[names[0]].text.starts_with("__");
    const bool pointer = next.is('*') || (next.is('&') && dialect_.classes) || next.text == "::" || next.is('<');
    const size_t room = end == start + 1 ? 1 : static_cast<size_t>(!typed) + static_cast<size_t>(!pointer && !cast);
    size_t* const extras = names + std::min(room, count);
    if (count > room) {
      const auto doubt = [&](size_t at) { return in_[at].text.starts_with("__") ? 2 : is_capitals(in_[at].text); };
      std::sort(names, names + count,
                [&](size_t a, size_t b) { return std::pair(doubt(a), b) < std::pair(doubt(b), a); });
    }
    for (size_t at = start; at < end; ++at) {
      if (std::find(extras, names + count, at) == names + count) {
        // A prototype's parameters are no arguments, but those of `static DEFINE_LIST(struct x, y)` are.
        if (at + 1 == end && next.is('(') && !typed && count == 1 && is_name(at)) return call(at);
        put(in_[at]);
      } else if (at + 1 == end) {
        return drop(at, after_call(at));
      } else {
        drop(at, at + 1);
      }
    }
    return end;
  }

  size_t call(size_t name) {
    const size_t close = in_[name + 1].partner;
    const bool after_qualifier = name > 0 && in_[name - 1].kind == Kind::kQualifier;
    if (after_qualifier && in_[close + 1].is('*')) return replace(name, close + 1, "int", Kind::kTypeWord);
    if (close == name + 3 && in_[name + 2].is('*') && in_[close + 1].opens()) {  // The type `T (*)[n]`.
      put(in_[name]);
      return name + 1;
    }
    // The grammars know these, but not with all the arguments that compilers take.
    const bool special = is_one_of(in_[name].text, "offsetof", "alignof", "_Alignof", "__alignof__", "_Generic");
    put(special ? in_[name].as("f", Kind::kName) : in_[name]);
    put(in_[name + 1]);
    for (size_t start = name + 2, at = start; at <= close && close > name + 2; ++at) {
      if (in_[at].opens()) {
        at = in_[at].partner;
      } else if (dialect_.classes && in_[at].is('<')) {
        at = skip_template_arguments(in_, at, close);
      } else if (at == close || in_[at].is(',')) {
        if (start == at) {
          put(in_[at].as("0", Kind::kNumber));
        } else if (is_expression(in_.subspan(0, at), start, dialect_)) {
          copy(start, at);
        } else {
          replace(start, at, "0", Kind::kNumber);
        }
        if (at != close) put(in_[at]);
        start = at + 1;
      }
    }
    put(in_[close]);
    return close + 1;
  }

  std::span<const Piece> in_;
  Dialect dialect_;
  std::vector<Piece> out_;
  int dropped_ = -1;  // The first token dropped since the last piece.
};

}  // namespace

std::vector<Piece> rewrite_expressions(std::span<const Piece> body, Dialect dialect) {
  return ExpressionRewriter(body, dialect).run();
}

}  // namespace tracevic::lang
