#include "lang/c/directives.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "git/path.h"
#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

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

/// The value of a condition that is no more than a constant.
std::optional<bool> constant_of(const Directive& directive) {
  std::string text = spell(tokenize(directive.operand, kCLexicon));
  std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == ' '; });
  if (is_one_of(text, "1", "true")) return true;
  const bool is_false =
      is_one_of(text, "0", "false") || (text.starts_with("0&&") && text.find("||") == std::string::npos);
  return is_false ? std::optional(false) : std::nullopt;
}

bool at_margin(std::string_view text, size_t at) {
  return at == 0 || text[at - 1] == '\n';
}

/// Skips a directive and the dead or alternative arms that it starts.
size_t skip_inactive(std::string_view text, const Directive& directive) {
  if (directive.kind == Directive::Kind::kIfZero) return skip_arm(text, directive.end, false);
  return directive.alternates() ? skip_arm(text, directive.end, true) : directive.end;
}

size_t skip_literal_or_comment(std::string_view text, size_t at) {
  return text[at] == '"' || text[at] == '\'' ? skip_literal(text, at) : std::max(at + 1, skip_comment(text, at));
}

}  // namespace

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

std::vector<std::pair<int, int>> dead_branches(std::string_view text) {
  std::vector<std::pair<int, int>> branches;
  std::vector<bool> is_settled;  // For each open conditional, whether an earlier branch is always taken.
  size_t dead_at = 0;            // The nesting of the dead branch that is open, or 0.
  int line = 0;
  for (size_t at = 0, counted = 0; (at = find_directive(text, at)) < text.size();) {
    const Directive directive = read_directive(text, at);
    line += count_newlines(text.substr(counted, at - counted));
    counted = std::exchange(at, directive.end);
    const bool ends = directive.kind == Directive::Kind::kEndif;
    if (directive.opens()) is_settled.push_back(false);
    if (is_settled.empty() || !(ends || directive.opens() || directive.alternates())) continue;
    if (dead_at == is_settled.size()) {
      branches.back().second = directive.kind == Directive::Kind::kElif ? line - 1 : line;
      dead_at = 0;
    }
    const std::optional<bool> value = constant_of(directive);
    if (ends) {
      is_settled.pop_back();
    } else if (dead_at == 0 && (is_settled.back() || value == false)) {
      branches.emplace_back(line, INT32_MAX);
      dead_at = is_settled.size();
    } else if (value == true) {
      is_settled.back() = true;
    }
  }
  return branches;
}

std::vector<std::string> included_paths(std::string_view source) {
  std::vector<std::string> paths;
  for (size_t at = 0; (at = find_directive(source, at)) < source.size();) {
    const Directive directive = read_directive(source, at);
    at = directive.end;
    const std::string_view operand = directive.operand;
    if (directive.kind != Directive::Kind::kInclude || !(operand.starts_with('"') || operand.starts_with('<')))
      continue;
    const size_t close = operand.find(operand.front() == '<' ? '>' : '"', 1);
    if (close != std::string_view::npos && close > 1) paths.emplace_back(operand.substr(1, close - 1));
  }
  return paths;
}

std::string find_header(const FileTree& tree, std::string_view path, std::string_view operand) {
  while (operand.starts_with("../") || operand.starts_with("./")) take_until(operand, '/');
  do {
    path = git::folder_of(path);
    for (const std::string_view usual : {"", "include/", "lib/"}) {
      std::string header = git::join_path(path, std::string(usual).append(operand));
      if (tree.has_file(header)) return header;
    }
  } while (!path.empty());
  return {};
}

BracketEnd skip_braces(std::string_view text, size_t at, bool trust_margin) {
  std::vector<int> depths_at_if;
  int depth = 0;
  int left_open = 0;  // By conditionals that have ended.
  bool nested = false;
  while ((at = find_any<'{', '}', '"', '\'', '/', '#'>(text, at)) < text.size()) {
    if (text[at] == '{') {
      nested |= ++depth > 1;
      ++at;
    } else if (text[at] == '}') {
      if (--depth == 0 || ((trust_margin || depth <= left_open) && at_margin(text, at))) return {at + 1, true, nested};
      left_open = std::min(left_open, depth - 1);
      ++at;
    } else if (text[at] == '#' && starts_line(text, at)) {
      const Directive directive = read_directive(text, at);
      if (directive.kind == Directive::Kind::kIf) depths_at_if.push_back(depth);
      if ((directive.alternates() || directive.kind == Directive::Kind::kEndif) && !depths_at_if.empty()) {
        left_open = std::max(0, left_open + depth - depths_at_if.back());
        depths_at_if.pop_back();
      }
      at = skip_inactive(text, directive);
    } else {
      at = skip_literal_or_comment(text, at);
    }
  }
  return {text.size(), false, nested};
}

BracketEnd skip_group(std::string_view text, size_t at) {
  int depth = 0;
  bool nested = false;
  while ((at = find_any<'(', ')', '[', ']', '{', '}', '"', '\'', '/', '#'>(text, at)) < text.size()) {
    const char c = text[at];
    if (c == '(' || c == '[') {
      nested |= ++depth > 1;
      ++at;
    } else if (c == ')' || c == ']') {
      if (--depth == 0) return {at + 1, true, nested};
      ++at;
    } else if ((c == '{' || c == '}') && at_margin(text, at)) {
      return {at, false, nested};
    } else if (c == '#' && starts_line(text, at)) {
      at = skip_inactive(text, read_directive(text, at));
    } else {
      at = skip_literal_or_comment(text, at);
    }
  }
  return {text.size(), false, nested};
}

}  // namespace tracevic::lang
