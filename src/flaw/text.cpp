#include "flaw/text.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace tracevic::flaw {

namespace {

/// The token of a small number, for each way to give it a type: `1u` and `1L` are `1`.
const std::unordered_map<lang::Token, lang::Token>& plain_numbers() {
  static const auto table = [] {
    constexpr int kLargest = 256;
    const auto token_of = [](const std::string& text) {
      return (lang::name_token(text) & ~3U) | static_cast<unsigned>(lang::TokenClass::kNumber);
    };
    std::unordered_map<lang::Token, lang::Token> made;
    for (int number = 0; number <= kLargest; ++number) {
      for (const char* suffix : {"u", "U", "l", "L", "ul", "UL"})
        made[token_of(std::to_string(number) + suffix)] = token_of(std::to_string(number));
    }
    return made;
  }();
  return table;
}

}  // namespace

RunIndex::RunIndex(const std::vector<lang::Token>& tokens, Range range)
    : shift_(32 - std::bit_width(2U * range.size() + 1)), heads_(size_t{1} << (32 - shift_), -1) {
  entries_.reserve(2 * range.size());
  for_each_run(tokens, range, [&](uint32_t hash, int at, bool) {
    entries_.push_back({hash, at, std::exchange(heads_[hash >> shift_], static_cast<int>(entries_.size()))});
  });
}

bool RunIndex::find(uint32_t hash, size_t most, std::vector<int>& positions) const {
  const size_t known = positions.size();
  for (int index = heads_[hash >> shift_]; index >= 0; index = entries_[index].next) {
    if (entries_[index].hash != hash) continue;
    positions.push_back(entries_[index].position);
    if (positions.size() - known <= most) continue;
    positions.resize(known);
    return false;
  }
  return true;
}

Text::Text(git::BlobPtr source, std::string_view path)
    : source_(std::move(source)), path_(path), language_(lang::language_for(path)), lines_(*source_, language_) {
  const std::vector<bool> inactive = lang::inactive_lines(*source_, language_);
  tokens_.reserve(lines_.tokens(0, lines_.size()).size() + lines_.size() / 2);
  line_starts_.reserve(lines_.size() + 1);
  int depth = 0;
  for (int line = 0; line < lines_.size(); ++line) {
    line_starts_.push_back(static_cast<int>(tokens_.size()));
    if (!lines_.is_code(line) || (line < inactive.size() && inactive[line])) continue;
    for (; depth < lines_.depth(line); ++depth) tokens_.push_back(kOpen);
    for (; depth > lines_.depth(line); --depth) tokens_.push_back(kClose);
    tokens_.insert(tokens_.end(), lines_.tokens(line).begin(), lines_.tokens(line).end());
  }
  line_starts_.push_back(static_cast<int>(tokens_.size()));
  names_.resize(std::bit_ceil(16 * tokens_.size() + 4096));
  for (lang::Token& token : tokens_) {
    names_[(token >> 2U) & (names_.size() - 1)] = true;
    if (lang::class_of(token) != lang::TokenClass::kNumber) continue;
    if (const auto plain = plain_numbers().find(token); plain != plain_numbers().end()) token = plain->second;
  }
}

const RunIndex& Text::runs() const {
  std::call_once(indexed_, [&] { runs_ = RunIndex(tokens_, {0, static_cast<int>(tokens_.size())}); });
  return runs_;
}

int Text::line_of(int position) const {
  const int line = static_cast<int>(std::ranges::upper_bound(line_starts_, position) - line_starts_.begin()) - 1;
  return std::clamp(line, 0, std::max(0, line_count() - 1));
}

const std::vector<Scope>& Text::scopes() const {
  std::call_once(outlined_, [&] {
    for (lang::Definition& definition : lang::outline(*source_, language_)) {
      Range range = range_of_lines(definition.first_line, std::min(definition.last_line + 1, line_count()));
      while (range.size() > 0 && (tokens_[range.begin] == kClose || tokens_[range.begin] == kOpen)) ++range.begin;
      if (range.size() > 0) scopes_.push_back({std::move(definition.name), range, definition.kind});
    }
  });
  return scopes_;
}

Scope Text::scope_at(int position) const {
  const auto found = std::ranges::upper_bound(scopes(), position, {}, [](const Scope& one) { return one.range.end; });
  if (found != scopes().end() && found->range.holds(position)) return *found;
  return {.range = {0, static_cast<int>(tokens_.size())}};
}

}  // namespace tracevic::flaw
