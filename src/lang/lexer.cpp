#include "lang/lexer.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace tracevic::lang {
namespace {

using Kind = Lexeme::Kind;

constexpr size_t kLongestCharacter = 12;
constexpr size_t kLongestRawDelimiter = 16;

/// `at` itself unless the quote there opens a raw string.
size_t skip_raw_string(std::string_view text, size_t at) {
  if (at == 0 || text[at - 1] != 'R') return at;
  size_t start = at - 1;
  while (start > 0 && at - start < 4 && is_word_byte(text[start - 1])) --start;
  if (!is_one_of(text.substr(start, at - start), "R", "LR", "uR", "UR", "u8R")) return at;
  const std::string_view opening = text.substr(at + 1, kLongestRawDelimiter + 1);
  const size_t length = opening.find_first_of("( \"\n");
  if (length == std::string_view::npos || opening[length] != '(') return at;
  std::string closing = ")";
  closing.append(opening.substr(0, length)).push_back('"');
  return skip_past(text, at, closing);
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
std::pair<Kind, size_t> read_token(std::string_view text, size_t at, const Lexicon& lexicon, bool directives) {
  const char c = text[at];
  if (is_digit(c) || (c == '.' && at + 1 < text.size() && is_digit(text[at + 1]))) {
    return {Kind::kNumber, skip_number(text, at)};
  }
  size_t quote = at;
  if (is_word_byte(c)) {
    quote = skip_word(text, at);
    const std::string_view word = text.substr(at, quote - at);
    if (lexicon.word_kind == nullptr) return {lexicon.keywords.contains(word) ? Kind::kKeyword : Kind::kName, quote};
    const bool prefix = quote < text.size() && (text[quote] == '"' || text[quote] == '\'') &&
                        is_one_of(word, "L", "u", "U", "u8", "R", "LR", "uR", "UR", "u8R");
    if (!prefix) return {lexicon.word_kind(word), quote};
  }
  if (const size_t end = may_enclose(text[quote]) ? lexicon.skip_literal(text, quote) : quote; end != quote)
    return {text[quote] == '\'' && lexicon.has_characters ? Kind::kNumber : Kind::kString, end};
  if (c == '#' && directives && lexicon.skip_directive != nullptr && starts_line(text, at))
    return {Kind::kDirective, lexicon.skip_directive(text, at)};
  return {Kind::kSign, at + sign_length(text.substr(at))};
}

}  // namespace

bool has_word(std::string_view list, std::string_view word) {
  while (!list.empty()) {
    if (take_until(list, ' ') == word) return true;
  }
  return false;
}

bool is_continued(std::string_view text, size_t at) {
  if (at > 0 && text[at - 1] == '\r') --at;
  return at > 0 && text[at - 1] == '\\';
}

bool is_capitals(std::string_view word) {
  bool capital = false;
  for (const char c : word.substr(0, kLongestLook)) {
    if (c >= 'a' && c <= 'z') return false;
    capital |= c >= 'A' && c <= 'Z';
  }
  return capital;
}

size_t skip_plain_comment(std::string_view text, size_t at) {
  if (at + 1 >= text.size() || text[at] != '/') return at;
  if (text[at + 1] == '/') return std::min(text.find('\n', at), text.size());
  if (text[at + 1] != '*') return at;
  size_t slash = text.find('/', at + 3);
  while (slash != std::string_view::npos && text[slash - 1] != '*') slash = text.find('/', slash + 1);
  return slash == std::string_view::npos ? text.size() : slash + 1;
}

size_t skip_comment(std::string_view text, size_t at) {
  size_t end = skip_plain_comment(text, at);
  while (end != at && text[at + 1] == '/' && end < text.size() && is_continued(text, end))
    end = std::min(text.find('\n', end + 1), text.size());
  return end;
}

size_t skip_past(std::string_view text, size_t at, std::string_view closing) {
  const size_t found = text.find(closing, at);
  return found == std::string_view::npos ? text.size() : found + closing.size();
}

size_t skip_long_string(std::string_view text, size_t at, std::string_view quote) {
  for (at += quote.size(); (at = find_any<'"', '\'', '\\'>(text, at)) < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(quote)) return at + quote.size();
  }
  return text.size();
}

size_t skip_literal(std::string_view text, size_t at) {
  if (text[at] == '\'') {
    const size_t limit = std::min(text.size(), at + kLongestCharacter);
    for (size_t end = at + 1; end < limit && text[end] != '\n'; end += text[end] == '\\' ? 2 : 1) {
      if (text[end] == '\'') return end + 1;
    }
    return at + 1;
  }
  if (text[at] != '"') return at;
  if (const size_t end = skip_raw_string(text, at); end != at) return end;
  return skip_string(text, at);
}

size_t skip_string(std::string_view text, size_t at) {
  const char quote = text[at];
  for (++at; (at = find_any<'"', '\'', '\\', '\n'>(text, at)) < text.size();) {
    if (text[at] == quote || text[at] == '\n') return text[at] == quote ? at + 1 : at;
    at += text[at] != '\\' ? 1 : text.substr(at + 1, 2) == "\r\n" ? 3 : 2;
  }
  return text.size();
}

bool starts_line(std::string_view text, size_t at) {
  while (at > 0 && text[at - 1] != '\n' && is_space(text[at - 1])) --at;
  return at == 0 || text[at - 1] == '\n';
}

int count_newlines(std::string_view text) {
  using Block = signed char __attribute__((vector_size(16)));
  int count = 0;
  while (text.size() >= sizeof(Block)) {
    Block sums = {};
    for (int round = 0; round < 127 && text.size() >= sizeof(Block); ++round, text.remove_prefix(sizeof(Block))) {
      Block block;
      std::memcpy(&block, text.data(), sizeof(Block));
      sums -= block == '\n';
    }
    for (size_t lane = 0; lane < sizeof(Block); ++lane) count += sums[lane];
  }
  return count + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

std::string_view first_word(std::string_view text) {
  size_t start = 0;
  while (start < text.size() && !is_word_byte(text[start])) ++start;
  return text.substr(start, skip_word(text, start) - start);
}

bool Lexeme::assigns() const {
  return kind == Kind::kSign && text.back() == '=' && !is_one_of(text, "==", "!=", "<=", ">=");
}

int Lexeme::last_line() const {
  return kind == Kind::kString || kind == Kind::kDirective ? line + count_newlines(text) : line;
}

std::vector<Lexeme> tokenize(std::string_view text, const Lexicon& lexicon, bool joins_directives) {
  // A raw string left open would take the last newline, and end on a line that is not there.
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<Lexeme> tokens;
  tokens.reserve(text.size() / 4);
  int line = 0;
  int indent = 0;
  bool in_margin = true;
  bool spaced = false;
  for (size_t at = mark_size(text); at < text.size();) {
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
    if (const size_t end = may_enclose(c) ? lexicon.skip_comment(text, at) : at; end != at) {
      line += count_newlines(text.substr(at, end - at));
      spaced = true;
      at = end;
      continue;
    }
    const auto [kind, end] = read_token(text, at, lexicon, joins_directives);
    line = tokens.emplace_back(Lexeme{text.substr(at, end - at), kind, spaced, line, indent}).last_line();
    spaced = false;
    at = end;
  }
  return tokens;
}

std::string spell(std::span<const Lexeme> tokens) {
  std::string text;
  for (const Lexeme& token : tokens) {
    if (token.spaced && !text.empty()) text.push_back(' ');
    if (token.kind == Kind::kDirective) {
      text.append(spell(tokenize(token.text, kCLexicon, false)));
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
