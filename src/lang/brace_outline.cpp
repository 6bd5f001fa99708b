// The outline of a language whose blocks are in braces. It is made for many revisions of each file, so it uses no
// parser: it reads each statement outside functions as a list of items, in which a bracketed group is one item, and
// judges the statement by its keywords.

#include <algorithm>
#include <utility>

#include "lang/front_end.h"

namespace tracevic::lang {
namespace {

using Kind = Definition::Kind;
using Scope = BraceRules::Scope;
using Items = std::span<const std::string_view>;

constexpr int kDeepestScope = 12;
constexpr size_t kNone = std::string_view::npos;

bool is_word(std::string_view item) {
  return is_word_byte(item.front()) && !is_digit(item.front());
}

/// Without the decorators, annotations and attributes at its start, and without `pub(...)`.
Items without_attributes(Items items) {
  for (size_t end = 0;; items = items.subspan(end)) {
    const auto at = [&](size_t i) { return i < items.size() ? items[i] : ";"; };
    if ((at(0) == "#" && at(1).front() == '[') || (at(0) == "pub" && at(1).front() == '(')) {
      end = 2;
    } else if (at(0) == "@" && is_word(at(1)) && at(1) != "interface") {
      for (end = 2; at(end) == "." && is_word(at(end + 1));) end += 2;
      end += at(end).front() == '(' ? 1 : 0;
    } else {
      return items;
    }
  }
}

/// Where the parts of a statement are among its items.
struct Shape {
  size_t value = kNone;       // The `=`, or in a list the `:`, after the name.
  size_t keyword = kNone;     // The first that says what is defined.
  size_t parameters = kNone;  // The first parentheses.
  size_t body = kNone;        // The braces that end it.
  size_t arrow = kNone;
  std::string_view name;  // The last word before its value, its parameters, or a colon and its type.

  Shape(Items items, Scope scope, const BraceRules& rules) {
    bool is_named = false;
    for (size_t at = 0, angles = 0; at < items.size(); ++at) {
      const std::string_view item = items[at];
      if (value == kNone && item == "<") ++angles;
      if (angles > 0) {
        angles -= item == ">" ? 1 : 0;
        continue;
      }
      if (item == "@")
        at = items.size() - std::min(items.size() - at - 1, without_attributes(items.subspan(at)).size()) - 1;
      if (value == kNone && (item == "=" || (item == ":" && scope == Scope::kList && parameters == kNone))) value = at;
      if (parameters == kNone && item.front() == '(') parameters = at;
      if (arrow == kNone && item == rules.arrow) arrow = at;
      if (keyword == kNone && is_word(item) && is_keyword(items, at, rules)) keyword = at;
      is_named |= value != kNone || parameters != kNone || item == ":" || item.front() == '{';
      if (is_named || !is_word(item) || (rules.name_comes_first && rules.lexicon.keywords.contains(item))) continue;
      name = item;
      is_named = rules.name_comes_first;
    }
    if (items.back().front() == '{') body = items.size() - 1;
  }

  bool is_keyword(Items items, size_t at, const BraceRules& rules) const {
    const std::string_view word = items[at];
    if (at + 1 == items.size() || (at > 0 && items[at - 1] == ".") || is_one_of(items[at + 1], "=", ":", ".", "?"))
      return false;
    if (word == rules.function_word || has_word(rules.group_words, word))
      return word == rules.function_word || items[at + 1].front() == '(' || has_word(rules.type_words, word);
    if (has_word(rules.ignored_words, word))
      return value == kNone && (at == 0 || rules.lexicon.keywords.contains(items[0]));
    if (items[at + 1].front() == '(') return false;
    return has_word(rules.container_words, word) ||
           (value == kNone && (has_word(rules.type_words, word) || has_word(rules.macro_words, word)));
  }
};

/// The name that follows a keyword; for Rust's `impl Trait for Type`, the type. Empty if there is none.
std::string_view name_after(Items items, size_t keyword) {
  std::string_view name;
  for (size_t at = keyword + 1, angles = 0; at < items.size() && items[at].front() != '{'; ++at) {
    angles += items[at] == "<" ? 1 : items[at] == ">" && angles > 0 ? -1 : 0;
    const bool goes_on = items[keyword] == "impl" && is_one_of(items[at - 1], "for", "::");
    if (angles == 0 && is_word(items[at]) && (name.empty() || goes_on)) name = items[at];
  }
  return name;
}

class Outliner {
 public:
  Outliner(std::string_view text, const BraceRules& rules) : text_(text), rules_(rules) {}

  BraceOutline read() {
    read_scope(text_.substr(mark_size(text_)), Scope::kStatements, 0);
    return std::move(found_);
  }

 private:
  size_t skip_blanks(std::string_view text, size_t at, bool& newline) const {
    for (; at < text.size(); ++at) {
      newline |= text[at] == '\n';
      if (is_space(text[at])) continue;
      const size_t end = rules_.lexicon.skip_comment(text, at);
      if (end == at) break;
      at = end - 1;
    }
    return at;
  }

  size_t skip_item(std::string_view text, size_t at) const {
    const char c = text[at];
    if (is_word_byte(c)) return skip_word(text, at);
    if (c != '(' && c != '[' && c != '{')
      return is_one_of(text.substr(at, 2), "=>", "->", "::", "==", "!=", "<=")
                 ? at + 2
                 : skip_enclosed(rules_.lexicon, text, at);
    const char close = c == '(' ? ')' : c == '[' ? ']' : '}';
    for (int depth = 0; (at = c == '{' ? find_enclosing_or<'{', '}'>(text, at)
                                       : find_enclosing_or<'(', ')', '[', ']'>(text, at)) < text.size();) {
      depth += text[at] == c ? 1 : text[at] == close ? -1 : 0;
      at = may_enclose(text[at]) ? skip_enclosed(rules_.lexicon, text, at) : at + 1;
      if (depth == 0) break;
    }
    return at;
  }

  /// Whether `next` starts a new statement, although no separator came after `items`.
  bool starts_statement(Items items, bool has_value, std::string_view next, bool newline) const {
    const std::string_view last = items.back();
    if (is_one_of(next, "else", "catch", "finally", "from", "extends", "implements", "as", ";", ",")) return false;
    if (last.front() == '{' && !has_value)
      return is_word(next) || is_one_of(next, "@", "#") || (newline && next != "." && next != "=");
    if (items.size() == 3 && items[0] == "#" && items[1] == "!") return true;
    if (!rules_.ends_at_newline || !newline || !(is_word(next) || is_one_of(next, "@", "#"))) return false;
    const bool is_complete =
        is_word_byte(last.front()) || (last.size() > 1 && !is_one_of(last, "=>", "==", "!=", "<=")) || last == ">";
    return is_complete && !is_one_of(last, "extends", "implements", "else", "default", "new") &&
           (items.size() > kLongestLook || !without_attributes(items).empty());
  }

  /// `first_is_list`: the scope starts with the constants of a Java enum.
  void read_scope(std::string_view text, Scope scope, int depth, bool first_is_list = false) {
    std::vector<std::string_view> items;
    bool has_value = false;
    int angles = 0;
    const auto finish = [&] {
      if (!items.empty()) define(items, scope, depth, first_is_list);
      items.clear();
      has_value = first_is_list = false;
      angles = 0;
    };
    bool newline = false;
    for (size_t at = 0; (at = skip_blanks(text, at, newline = false)) < text.size();) {
      const std::string_view item = text.substr(at, skip_item(text, at) - at);
      at += item.size();
      if (!items.empty() && scope != Scope::kList && !first_is_list && angles == 0 &&
          starts_statement(items, has_value, item, newline))
        finish();
      if (item == ";" || (item == "," && scope == Scope::kList && angles == 0)) {
        finish();
        continue;
      }
      if (!has_value) angles = std::max(0, angles + (item == "<" ? 1 : item == ">" ? -1 : 0));
      has_value |= item == "=" && angles == 0;
      items.push_back(item);
    }
    finish();
  }

  void read_inside(std::string_view group, Scope scope, int depth, bool first_is_list = false) {
    if (depth < kDeepestScope && group.size() > 2)
      read_scope(group.substr(1, group.size() - 2), scope, depth + 1, first_is_list);
  }

  void define(Items whole, Scope scope, int depth, bool is_plain) {
    note_test(whole);
    const Items items = without_attributes(whole);
    if (items.empty()) return;
    const Shape shape(items, scope, rules_);
    const std::string_view keyword = shape.keyword == kNone ? "?" : items[shape.keyword];
    const std::string_view body = shape.body == kNone ? whole.front() : items.back();
    if (has_word(rules_.ignored_words, keyword) || items.front() == "#") return;
    if (has_word(rules_.group_words, keyword) && items.back().front() == '(' && shape.keyword + 2 == items.size())
      return read_inside(items.back(), Scope::kStatements, depth);
    const std::string_view named =
        shape.keyword == kNone || shape.value < shape.keyword ? shape.name : name_after(items, shape.keyword);
    if (has_word(rules_.container_words, keyword) && shape.body != kNone) {
      add(Kind::kType, named, whole.front(), body, body.substr(0, 1));
      return read_inside(body, keyword == "namespace" ? Scope::kStatements : Scope::kMembers, depth, keyword == "enum");
    }
    if (has_word(rules_.macro_words, keyword)) return add(Kind::kMacro, named, whole.front(), body, whole.back());
    if (has_word(rules_.type_words, keyword)) return add(Kind::kType, named, whole.front(), body, whole.back());
    if (is_plain || !is_function(items, shape, scope)) return define_by_contents(whole, items, shape, scope, depth);

    const bool is_closure =
        shape.value == kNone && scope == Scope::kList && (shape.arrow != kNone || shape.keyword != kNone);
    if (!is_closure && (scope != Scope::kList || starts_line(text_, whole.front().data() - text_.data())))
      return add(Kind::kFunction, named, whole.front(), body, whole.back());
    if (shape.body != kNone) read_closure(body, depth);
  }

  bool is_function(Items items, const Shape& shape, Scope scope) const {
    if (shape.arrow != kNone && (shape.value < shape.arrow || scope == Scope::kList)) return true;
    if (shape.body == kNone) return false;
    if (shape.keyword != kNone) return items[shape.keyword] == rules_.function_word;
    if (scope == Scope::kStatements || shape.value != kNone || rules_.arrow.empty()) return false;
    if (shape.parameters == kNone) return scope == Scope::kMembers && is_one_of(items.front(), "static", "public");
    return std::ranges::none_of(items.first(shape.parameters), [](std::string_view word) {
      return is_one_of(word, "if", "for", "while", "switch", "try", "new", ".", "?");
    });
  }

  /// A closure that mostly holds functions, as a JavaScript module does, is listed as those. Any other makes the
  /// statement around it a function.
  void read_closure(std::string_view body, int depth) {
    const size_t before = found_.definitions.size();
    read_inside(body, Scope::kStatements, depth);
    int functions = 0;
    int lines = 0;
    for (const Definition& inner : std::span(found_.definitions).subspan(std::min(before, found_.definitions.size()))) {
      functions += inner.kind == Kind::kFunction ? 1 : 0;
      lines += inner.kind == Kind::kFunction ? inner.last_line + 1 - inner.first_line : 0;
    }
    if (functions >= 2 && 3 * lines > count_newlines(body)) return;
    found_.definitions.resize(std::min(before, found_.definitions.size()));
    if (closure_.empty()) closure_ = body;
  }

  /// Lists the functions in a statement's brackets, or else the statement itself.
  void define_by_contents(Items whole, Items items, const Shape& shape, Scope scope, int depth) {
    const size_t before = found_.definitions.size();
    const std::string_view outer = std::exchange(closure_, {});
    std::string_view brace;
    for (size_t at = 0; at < items.size(); ++at) {
      const std::string_view previous = at > 0 ? items[at - 1] : scope == Scope::kList ? "," : "else";
      if (items[at].front() == '{' && brace.empty()) brace = items[at];
      if (items[at].front() == '{') {
        const bool is_block = previous.front() == '(' || is_one_of(previous, "else", "try", "finally", "do");
        shape.keyword < at&& items[shape.keyword] == rules_.function_word&& previous.front() == '('
            ? read_closure(items[at], depth)
            : read_inside(items[at], is_block ? rules_.after_parentheses : rules_.otherwise, depth);
      } else if ((items[at].front() == '(' || items[at].front() == '[') && items[at].find('{') != kNone) {
        read_inside(items[at], Scope::kList, depth);
      }
    }
    std::vector<Definition>& found = found_.definitions;
    const auto inner = std::span(found).subspan(std::min(before, found.size()));
    if (std::ranges::count(inner, Kind::kFunction, &Definition::kind) == 0) {
      found.resize(found.size() - inner.size());
      const std::string_view body = !closure_.empty() ? closure_ : !brace.empty() ? brace : whole.front();
      if (scope != Scope::kList)
        add(closure_.empty() ? Kind::kDeclaration : Kind::kFunction, shape.name, whole.front(), body, whole.back());
    }
    if (!outer.empty() || scope != Scope::kList) closure_ = outer;
  }

  void note_test(Items items) {
    if (rules_.marks_test == nullptr) return;
    const bool is_inner = items.size() == 3 && items[0] == "#" && items[1] == "!";  // It is about all that follows.
    const Items attributes = is_inner ? items : items.first(items.size() - without_attributes(items).size());
    if (std::ranges::none_of(attributes, rules_.marks_test)) return;
    const int first = line_of(items.front().data());
    if (!is_inner || found_.definitions.empty())
      found_.tests.emplace_back(first, is_inner ? INT32_MAX : line_of(&items.back().back()));
  }

  void add(Kind kind, std::string_view name, std::string_view first, std::string_view body, std::string_view last) {
    add_definition({kind, std::string(name), line_of(first.data()), line_of(body.data()), line_of(&last.back())},
                   found_.definitions);
  }

  int line_of(const char* byte) { return lines_.line_of(text_, byte - text_.data()); }

  std::string_view text_;
  const BraceRules& rules_;
  BraceOutline found_;
  std::string_view closure_;  // The body of the first closure in the statement being read.
  LineCounter lines_;
};

}  // namespace

BraceOutline brace_outline(std::string_view text, const BraceRules& rules) {
  return Outliner(text, rules).read();
}

}  // namespace tracevic::lang
