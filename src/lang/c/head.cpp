#include "lang/c/head.h"

#include <algorithm>

#include "lang/lexer.h"

namespace tracevic::lang {
namespace {

/// Of a longer head the start and the last item are kept, so that judging it takes bounded work.
constexpr size_t kMostItems = 128;

bool is_word(std::string_view item) {
  return is_word_byte(item.front()) && !is_digit(item.front());
}

bool is_group(std::string_view item) {
  return item.front() == '(';
}

/// Keywords that take parentheses and never name a function.
bool is_specifier(std::string_view word) {
  return is_one_of(word, "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "noexcept", "throw",
                   "decltype", "typeof", "__typeof__", "requires", "asm", "__asm__", "void", "int", "char", "const");
}

/// The first byte inside a group that is not white space.
char first_inside(std::string_view group) {
  group = group.substr(0, kLongestLook);
  const auto found = std::find_if_not(group.begin() + 1, group.end(), is_space);
  return found == group.end() ? ')' : *found;
}

/// How much `word(...)` looks like a function's name and parameters, as against an attribute macro.
int likeness(std::string_view word, std::string_view group) {
  const char inside = first_inside(group);
  if (!is_word(word) || is_specifier(word) || inside == '*') return 0;
  if (is_digit(inside) || inside == '"' || inside == '(') return 1;
  if (is_capitals(word)) return 2;
  return word.starts_with("__") ? 3 : 4;
}

}  // namespace

void Head::add(std::string_view item) {
  if (template_depth_ > 0 || (item == "<" && !empty() && items_.back() == "template")) {
    template_depth_ += static_cast<int>(item == "<") - static_cast<int>(item == ">");
    return;
  }
  if (items_.size() == kMostItems) {
    items_.back() = item;
    return;
  }
  const bool names_operator = operator_ != kNone && items_.size() - operator_ <= 3 && !is_group(items_.back());
  if (equals_ == kNone && colon_ == kNone) {
    if (item == "=" && !names_operator) equals_ = items_.size();
    if (item == ":") colon_ = items_.size();
    if (item == "operator") operator_ = items_.size();
  }
  items_.push_back(item);
}

void Head::clear() {
  items_.clear();
  equals_ = colon_ = operator_ = kNone;
  template_depth_ = 0;
}

size_t Head::declarator_end() const {
  return std::min({items_.size(), equals_, colon_});
}

size_t Head::parameter_list() const {
  size_t best = kNone;
  int best_likeness = 0;
  for (size_t at = 1; at < declarator_end(); ++at) {
    if (!is_group(items_[at])) continue;
    if (operator_ != kNone && at > operator_ + 1) return at;
    const int score = likeness(items_[at - 1], items_[at]);
    // Calls that lack their semicolon come before the name; annotations such as __releases(x) come after it.
    if (score > best_likeness || (score == best_likeness && score != 0 && score != 3)) {
      best = at;
      best_likeness = score;
    }
  }
  return best;
}

size_t Head::type_keyword() const {
  for (size_t at = declarator_end(); at-- > 0;) {
    if (is_one_of(items_[at], "struct", "class", "union", "enum")) return at;
  }
  return kNone;
}

Head::Opens Head::opens() const {
  if (empty()) return Opens::kUnknown;
  if (equals_ != kNone) return Opens::kInitializer;
  const size_t count = items_.size();
  if (count >= 2 && items_[count - 2] == "extern" && items_.back().front() == '"') return Opens::kScope;
  const size_t list = parameter_list();
  const size_t scope = std::ranges::find(items_, "namespace") - items_.begin();
  if (scope < count && (list == kNone || list < scope)) return Opens::kScope;
  const size_t keyword = type_keyword();
  if (keyword != kNone && (list == kNone ? !is_group(items_.back()) || is_specifier(items_[count - 2])
                                         : list <= keyword + 2 && items_[list - 1] != "operator")) {
    return Opens::kType;
  }
  if (std::ranges::none_of(items_, is_group)) return count > 1 ? Opens::kInitializer : Opens::kUnknown;
  const bool member = colon_ != kNone && count > colon_ + 1 && (is_word(items_.back()) || items_.back() == ">");
  return member && items_.back() != "try" ? Opens::kInitializer : Opens::kFunction;
}

bool Head::is_old_style() const {
  if (equals_ != kNone) return false;
  for (size_t at = 1; at + 2 < items_.size(); ++at) {
    if (is_group(items_[at]) && is_word(items_[at + 1]) && !is_specifier(items_[at - 1]) &&
        is_word_byte(first_inside(items_[at]))) {
      return true;
    }
  }
  return false;
}

bool Head::is_bare_call() const {
  return items_.size() == 2 && is_word(items_[0]) && is_group(items_[1]);
}

bool Head::is_macro_call() const {
  return is_bare_call() && is_capitals(items_.front());
}

bool Head::is_access_label() const {
  const auto is_access = [](std::string_view item) { return is_one_of(item, "public", "protected", "private"); };
  return !empty() && (is_access(items_.back()) || (items_.size() == 2 && is_access(items_.front())) ||
                      (items_.size() == 1 && is_word(items_.front()) && !is_one_of(items_.front(), "enum", "struct")));
}

bool Head::is_typedef() const {
  return !empty() && (items_.front() == "typedef" || (items_.front() == "using" && equals_ != kNone));
}

bool Head::is_debris() const {
  return std::ranges::any_of(items_, [](std::string_view item) {
    return is_one_of(item, "if", "else", "for", "while", "do", "switch", "case", "return", "catch", ")", "\\");
  });
}

std::string Head::name() const {
  const size_t list = parameter_list();
  if (list != kNone && operator_ < list) {
    std::string name;
    for (size_t at = operator_; at < list; ++at) {
      name.append(at > operator_ && is_word(items_[at]) ? " " : "").append(items_[at]);
    }
    return name;
  }
  if (list != kNone) {
    const std::string_view word = items_[list - 1];
    const std::string_view before = list >= 2 ? items_[list - 2] : "static";
    if (before == "~") return std::string("~").append(word);
    // A prototype macro, as in `f __P((int))`.
    if (first_inside(items_[list]) == '(' && list >= 2 && is_word(before)) return std::string(before);
    const bool wraps_name = list + 1 < items_.size() && is_group(items_[list + 1]);  // `int API(f)(int x)`
    const bool macro_head = is_capitals(word) && (before == "static" || is_group(before) || wraps_name);
    const std::string_view argument = first_word(items_[list]);
    return std::string(macro_head && !argument.empty() && argument != "void" ? argument : word);
  }
  std::string_view name;
  for (size_t at = 0; at < declarator_end() && items_[at] != ","; ++at) {
    const std::string_view item = items_[at];
    if (is_group(item) && (at == 0 || !items_[at - 1].starts_with("__")) && first_inside(item) == '*') {
      return std::string(first_word(item));
    }
    if (item.front() == '[' && !name.empty()) break;
    const bool attribute = at >= 2 && item.starts_with("__") && is_word(items_[at - 1]) && name != "int";
    if (is_word(item) && !is_specifier(item) && !attribute) name = item;
  }
  return std::string(name);
}

std::string_view Head::tag() const {
  std::string_view tag;
  for (size_t at = type_keyword() + 1; at < declarator_end() && items_[at] != "<"; ++at) {
    const bool called = at + 1 < items_.size() && is_group(items_[at + 1]);
    if (is_word(items_[at]) && !called && items_[at] != "final") tag = items_[at];
  }
  return tag;
}

}  // namespace tracevic::lang
