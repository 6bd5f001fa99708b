#include "flaw/guards.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"

namespace tracevic::flaw {
namespace {

using Tokens = std::span<const lang::Token>;

constexpr int kLongestCondition = 240;
constexpr int kLongestBody = 120;

const Words is_head{"if", "elif", "while"};
const Words is_loop{"while"};
const Words opens{"(", "["};
const Words closes{")", "]"};
const Words is_or{"||", "or"};
const Words is_and{"&&", "and"};
const Words is_not{"!", "not"};
const Words is_semicolon{";"};
const Words is_colon{":"};
const Words is_nothing{"NULL", "nullptr", "null", "nil", "None", "undefined", "false", "False", "0"};
const Words is_hint{"likely", "unlikely"};
const Words leaves{"return", "goto", "break", "continue", "throw", "raise", "exit", "abort", "panic"};
const Words is_operator{"||", "&&", "or", "and", "<", "<=", ">", ">=", "==", "!=", ".", ":", "+", "-", "&", "is", "in"};
const Words is_order{"<", "<=", ">", ">="};
const Words is_equality{"==", "!=", "is"};

/// The position after the bracket that closes the one at `open`.
int after_brackets(Tokens tokens, int open, int end) {
  for (int depth = 0; open < end; ++open) {
    depth += static_cast<int>(opens(tokens[open])) - static_cast<int>(closes(tokens[open]));
    if (depth == 0) return open + 1;
  }
  return end;
}

/// The first token outside brackets that passes, or else the end.
template <class Test>
int find_outside(Tokens tokens, Range range, const Test& test) {
  int at = range.begin;
  while (at < range.end && !test(tokens[at])) at = opens(tokens[at]) ? after_brackets(tokens, at, range.end) : at + 1;
  return at;
}

/// Brackets and the order of a sum's parts do not matter.
uint64_t hash_of(Tokens tokens, Range range) {
  static const Words is_ignored{"(", ")", "="};
  static const Words is_plus{"+"};
  uint64_t sum = 0;
  uint64_t part = 1;
  for (const lang::Token token : tokens.subspan(range.begin, range.size())) {
    if (is_plus(token)) {
      sum += std::exchange(part, 1);
    } else if (!is_ignored(token) && token != kOpen && token != kClose) {
      part = hash_mix(part, token);
    }
  }
  return sum + part;
}

/// Adds the guards in `range`, which as a whole must have the value `guard.holds`.
void read_condition(Tokens tokens, Range range, Guard guard, std::vector<Guard>& guards) {
  if (range.size() <= 0) return;
  for (const Words* joins : {&is_or, &is_and}) {
    int split = find_outside(tokens, range, *joins);
    if (split == range.end) continue;
    // Every part counts if an "and" must be true, or an "or" false.
    guard.alone &= guard.holds == (joins == &is_and);
    for (; range.begin < range.end; split = find_outside(tokens, range, *joins)) {
      read_condition(tokens, {range.begin, split}, guard, guards);
      range.begin = std::min(split + 1, range.end);
    }
    return;
  }
  const lang::Token first = tokens[range.begin];
  const int sign = find_outside(tokens, range, [](lang::Token token) { return is_order(token) || is_equality(token); });
  if (sign == range.end) {
    guard.holds ^= is_not(first);
    if (is_not(first) || is_hint(first)) return read_condition(tokens, {range.begin + 1, range.end}, guard, guards);
    if (opens(first) && after_brackets(tokens, range.begin, range.end) == range.end)
      return read_condition(tokens, {range.begin + 1, range.end - 1}, guard, guards);
  }

  const bool is_negated = sign + 1 < range.end && is_equality(tokens[sign]) && is_not(tokens[sign + 1]) &&
                          sign + 2 < range.end && is_nothing(tokens[sign + 2]);  // Python's "is not None".
  const Range left{range.begin, sign};
  const Range right{std::min(sign + (is_negated ? 2 : 1), range.end), range.end};
  const uint64_t a = hash_of(tokens, left);
  const uint64_t b = hash_of(tokens, right);
  static const Words is_reversed{">", "<="};
  static const Words is_inverse{">=", "<=", "!="};
  const auto is_none = [&](Range side) {
    return side.size() > 0 && side.size() <= 2 && is_nothing(tokens[side.end - 1]) &&
           (side.size() == 1 || hash_of(tokens, {side.begin, side.begin + 1}) == 1);
  };
  guard.range = range;
  guard.test = a;
  if (sign < range.end) {
    guard.holds ^= is_inverse(tokens[sign]) || is_negated;
    if (is_order(tokens[sign])) {
      guard.test = is_reversed(tokens[sign]) ? hash_mix(hash_mix(1, b), a) : hash_mix(hash_mix(1, a), b);
    } else if (is_none(left) || is_none(right)) {
      guard.test = is_none(left) ? b : a;
      guard.holds = !guard.holds;
    } else {
      guard.test = hash_mix(hash_mix(2, std::min(a, b)), std::max(a, b));
    }
  }
  static const Words is_arithmetic{"+", "-", "*", "/", "%", "<<", ">>", "&", "|"};
  guard.logic =
      hash_mix(sign < range.end && is_order(tokens[sign]) ? 1 : 2, (guard.holds ? 1 : 0) + (guard.alone ? 2 : 0));
  for (const lang::Token token : tokens.subspan(range.begin, range.size())) {
    if (is_nothing(token)) continue;
    if (is_name(token)) guard.names |= uint64_t{1} << (token >> 26U);
    if (is_arithmetic(token) || lang::class_of(token) == lang::TokenClass::kNumber) guard.logic += token;
  }
  guards.push_back(guard);
}

/// Whether a body leaves the code around it, and where it ends.
std::pair<bool, int> read_body(Tokens tokens, int at) {
  const int end = std::min<int>(tokens.size(), at + kLongestBody);
  const bool is_block = at < end && tokens[at] == kOpen;
  bool does_leave = false;
  for (int depth = 0; at < end; ++at) {
    depth += static_cast<int>(tokens[at] == kOpen) - static_cast<int>(tokens[at] == kClose);
    does_leave |= depth == (is_block ? 1 : 0) && leaves(tokens[at]);
    if (is_block ? depth == 0 : is_semicolon(tokens[at]) || depth != 0) return {does_leave, at + 1};
  }
  return {does_leave, at};
}

}  // namespace

Words::Words(std::initializer_list<std::string_view> words) {
  hashes_.reserve(words.size());
  for (const std::string_view word : words) hashes_.push_back(lang::name_token(word) >> 2U);
}

bool Words::operator()(lang::Token token) const {
  return lang::class_of(token) != lang::TokenClass::kWord && std::ranges::find(hashes_, token >> 2U) != hashes_.end();
}

std::vector<Guard> guards_in(Tokens tokens) {
  std::vector<Guard> guards;
  const int size = static_cast<int>(tokens.size());
  for (int head = 0; head + 1 < size; ++head) {
    if (!is_head(tokens[head])) continue;
    Range condition{head + 1, std::min(size, head + kLongestCondition)};
    const int closed = opens(tokens[condition.begin]) ? after_brackets(tokens, condition.begin, condition.end) : 0;
    if (closed > 0 && (closed == size || !is_operator(tokens[closed]))) {
      condition.end = closed;
    } else {
      condition.end = find_outside(
          tokens, condition, [](lang::Token token) { return token == kOpen || is_colon(token) || leaves(token); });
      // Go's `if err := f(); err != nil` tests only its last part.
      if (const int split = find_outside(tokens, condition, is_semicolon); split < condition.end)
        condition.begin = split + 1;
    }
    const int body = condition.end + (condition.end < size && is_colon(tokens[condition.end]) ? 1 : 0);
    const auto [does_leave, end] = read_body(tokens, body);
    const bool is_exit = does_leave && !is_loop(tokens[head]);
    read_condition(tokens, condition, {.holds = !is_exit, .alone = true, .statement = {head, is_exit ? end : body}},
                   guards);
  }
  return guards;
}

}  // namespace tracevic::flaw
