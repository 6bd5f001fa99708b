#include "lang/arguments.h"

#include <algorithm>

#include "lang/scan.h"

namespace tracevic::lang {
namespace {

using Kind = Lexeme::Kind;

constexpr size_t kLongestTemplateArguments = 64;

bool is_class_keyword(std::string_view word) {
  return is_one_of(word, "new", "delete", "throw", "using", "namespace", "typename", "template", "class", "operator",
                   "and", "or", "not", "xor", "co_await", "co_return", "co_yield", "mutable", "noexcept", "override",
                   "final", "virtual", "explicit", "friend", "public", "private", "protected", "try", "catch");
}

}  // namespace

bool is_free_name(const Lexeme& token, Dialect dialect) {
  return token.is_name() && !(dialect.classes && is_class_keyword(token.text));
}

size_t skip_template_arguments(std::span<const Piece> body, size_t open, size_t end) {
  int depth = 0;
  for (size_t at = open; at < std::min(end, open + kLongestTemplateArguments) && !body[open].spaced; ++at) {
    depth += body[at].is('<') ? 1 : body[at].is('>') ? -1 : body[at].text == ">>" ? -2 : 0;
    if (depth <= 0) return at;
    if (body[at].opens()) at = body[at].partner;
  }
  return open;
}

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

}  // namespace tracevic::lang
