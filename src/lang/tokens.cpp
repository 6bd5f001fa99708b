#include "lang/tokens.h"

#include <algorithm>

#include "lang/scan.h"

namespace tracevic::lang {
namespace {

using Kind = Lexeme::Kind;

constexpr int kTabWidth = 8;

Kind word_kind(std::string_view word) {
  if (is_one_of(word, "int", "char", "void", "long", "short", "unsigned", "signed", "float", "double", "bool")) {
    return Kind::kTypeWord;
  }
  if (is_one_of(word, "struct", "union", "enum")) return Kind::kTagWord;
  if (is_one_of(word, "const", "static", "volatile", "register", "extern", "inline", "typedef", "constexpr", "restrict",
                "thread_local", "__thread")) {
    return Kind::kQualifier;
  }
  if (is_one_of(word, "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return",
                "goto", "sizeof")) {
    return Kind::kKeyword;
  }
  return Kind::kName;
}

size_t skip_number(std::string_view text, size_t at) {
  for (++at; at < text.size(); ++at) {
    const char c = text[at];
    const bool exponent = (c == '+' || c == '-') && (text[at - 1] | 0x20) == 'e';
    const bool separator = c == '\'' && at + 1 < text.size() && is_word_byte(text[at + 1]);
    if (!is_word_byte(c) && c != '.' && !exponent && !separator) break;
  }
  return at;
}

size_t sign_length(std::string_view rest) {
  if (is_one_of(rest.substr(0, 3), "<<=", ">>=", "...", "<=>", "->*")) return 3;
  const bool pair = is_one_of(rest.substr(0, 2), "->", "==", "!=", "<=", ">=", "&&", "||", "++", "--",
                              "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "::");
  return pair ? 2 : 1;
}

/// The kind and end of the token at `at`.
std::pair<Kind, size_t> read_token(std::string_view text, size_t at, bool directives) {
  const char c = text[at];
  if (is_digit(c) || (c == '.' && at + 1 < text.size() && is_digit(text[at + 1]))) {
    return {Kind::kNumber, skip_number(text, at)};
  }
  size_t quote = at;
  if (is_word_byte(c)) {
    quote = skip_word(text, at);
    const std::string_view word = text.substr(at, quote - at);
    const bool prefix = quote < text.size() && (text[quote] == '"' || text[quote] == '\'') &&
                        is_one_of(word, "L", "u", "U", "u8", "R", "LR", "uR", "UR", "u8R");
    if (!prefix) return {word_kind(word), quote};
  }
  if (text[quote] == '"') return {Kind::kString, skip_literal(text, quote)};
  if (text[quote] == '\'') return {Kind::kNumber, skip_literal(text, quote)};
  if (c == '#' && directives && starts_line(text, at)) return {Kind::kDirective, read_directive(text, at).end};
  return {Kind::kSign, at + sign_length(text.substr(at))};
}

std::vector<Lexeme> read_tokens(std::string_view text, bool directives) {
  // A raw string left open would take the last newline, and end on a line that is not there.
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<Lexeme> tokens;
  tokens.reserve(text.size() / 4);
  int line = 0;
  int indent = 0;
  bool in_margin = true;
  bool spaced = false;
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (is_space(c) || c == '\\') {
      if (c == '\n') {
        ++line;
        indent = 0;
        in_margin = true;
      } else if (in_margin) {
        indent += c == '\t' ? kTabWidth - indent % kTabWidth : 1;
      }
      spaced = true;
      ++at;
      continue;
    }
    in_margin = false;
    if (const size_t end = c == '/' ? skip_comment(text, at) : at; end != at) {
      line += count_newlines(text.substr(at, end - at));
      spaced = true;
      at = end;
      continue;
    }
    const auto [kind, end] = read_token(text, at, directives);
    line = tokens.emplace_back(Lexeme{text.substr(at, end - at), kind, spaced, line, indent}).last_line();
    spaced = false;
    at = end;
  }
  return tokens;
}

}  // namespace

bool Lexeme::assigns() const {
  return kind == Kind::kSign && text.back() == '=' && !is_one_of(text, "==", "!=", "<=", ">=");
}

int Lexeme::last_line() const {
  return kind == Kind::kString || kind == Kind::kDirective ? line + count_newlines(text) : line;
}

std::vector<Lexeme> tokenize(std::string_view text) {
  return read_tokens(text, true);
}

std::string spell(std::span<const Lexeme> tokens) {
  std::string text;
  for (const Lexeme& token : tokens) {
    if (token.spaced && !text.empty()) text.push_back(' ');
    if (token.kind == Kind::kDirective) {
      text.append(spell(read_tokens(token.text, false)));
    } else if (token.kind == Kind::kString && token.last_line() != token.line) {
      for (const char c : token.text) {
        if (!is_space(c) || text.back() != ' ') text.push_back(is_space(c) ? ' ' : c);
      }
    } else {
      text.append(token.text);
    }
  }
  return text;
}

}  // namespace tracevic::lang
