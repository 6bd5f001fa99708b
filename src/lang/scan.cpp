#include "lang/scan.h"

#include <algorithm>
#include <cstring>
#include <string>

namespace tracevic::lang {
namespace {

constexpr size_t kLongestCharacter = 12;
constexpr size_t kLongestRawDelimiter = 16;

/// Whether a backslash joins the newline at `at` to the next line.
bool is_continued(std::string_view text, size_t at) {
  if (at > 0 && text[at - 1] == '\r') --at;
  return at > 0 && text[at - 1] == '\\';
}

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
  const size_t end = text.find(closing, at);
  return end == std::string_view::npos ? text.size() : end + closing.size();
}

Directive::Kind directive_kind(std::string_view name, std::string_view operand) {
  using enum Directive::Kind;
  if (name == "define") return kDefine;
  if (name == "if") return operand.starts_with('0') && skip_word(operand, 0) == 1 ? kIfZero : kIf;
  if (is_one_of(name, "ifdef", "ifndef")) return kIf;
  if (name == "endif") return kEndif;
  if (name == "else") return kElse;
  if (name.starts_with("elif")) return kElif;
  return is_one_of(name, "include", "include_next") ? kInclude : kOther;
}

}  // namespace

bool is_capitals(std::string_view word) {
  bool capital = false;
  for (const char c : word.substr(0, kLongestLook)) {
    if (c >= 'a' && c <= 'z') return false;
    capital |= c >= 'A' && c <= 'Z';
  }
  return capital;
}

size_t skip_comment(std::string_view text, size_t at) {
  if (at + 1 >= text.size() || text[at] != '/') return at;
  if (text[at + 1] == '*') {
    size_t slash = text.find('/', at + 3);
    while (slash != std::string_view::npos && text[slash - 1] != '*') slash = text.find('/', slash + 1);
    return slash == std::string_view::npos ? text.size() : slash + 1;
  }
  if (text[at + 1] != '/') return at;
  size_t end = text.find('\n', at);
  while (end != std::string_view::npos && is_continued(text, end)) end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

size_t skip_literal(std::string_view text, size_t at) {
  if (text[at] == '\'') {
    const size_t limit = std::min(text.size(), at + kLongestCharacter);
    for (size_t end = at + 1; end < limit && text[end] != '\n'; end += text[end] == '\\' ? 2 : 1) {
      if (text[end] == '\'') return end + 1;
    }
    return at + 1;
  }
  if (const size_t end = skip_raw_string(text, at); end != at) return end;
  for (++at; (at = find_any<'"', '\\', '\n'>(text, at)) < text.size();) {
    if (text[at] != '\\') return text[at] == '"' ? at + 1 : at;
    at += text.substr(at + 1, 2) == "\r\n" ? 3 : 2;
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

Directive read_directive(std::string_view text, size_t at) {
  const auto skip_blanks = [&](size_t from) {
    while (from < text.size() && (text[from] == ' ' || text[from] == '\t')) ++from;
    return from;
  };
  const size_t name = skip_blanks(at + 1);
  const size_t name_end = skip_word(text, name);
  const size_t start = skip_blanks(name_end);
  size_t end = start;
  while ((end = find_any<'\n', '/', '"', '\''>(text, end)) < text.size()) {
    if (text[end] == '\n' && !is_continued(text, end)) break;
    end = text[end] == '"' || text[end] == '\'' ? skip_literal(text, end) : std::max(end + 1, skip_comment(text, end));
  }
  const std::string_view operand = text.substr(start, end - start);
  return {directive_kind(text.substr(name, name_end - name), operand), operand, end};
}

size_t find_directive(std::string_view text, size_t at) {
  while ((at = find_any<'#', '/', '"', '\''>(text, at)) < text.size()) {
    if (text[at] == '#' && starts_line(text, at)) break;
    at = text[at] == '"' || text[at] == '\'' ? skip_literal(text, at) : std::max(at + 1, skip_comment(text, at));
  }
  return at;
}

size_t skip_arm(std::string_view text, size_t at, bool all_arms) {
  for (int depth = 0; (at = find_directive(text, at)) < text.size();) {
    const Directive directive = read_directive(text, at);
    at = directive.end;
    if (directive.opens()) ++depth;
    if (directive.kind == Directive::Kind::kEndif && depth-- == 0) break;
    if (directive.alternates() && depth == 0 && !all_arms) break;
  }
  return at;
}

}  // namespace tracevic::lang
