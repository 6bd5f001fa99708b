#include "lang/brackets.h"

#include <algorithm>
#include <vector>

#include "lang/scan.h"

namespace tracevic::lang {
namespace {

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
