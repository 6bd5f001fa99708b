#include "evidence/terms.h"

#include <cmath>
#include <map>

namespace tracevic::evidence {
namespace {

// A plain word of the message counts as a name only if the code has it, and this seldom.
constexpr int kMostLinesOfPlainWord = 30;
// Code beyond so many lines of comment is near nothing.
constexpr int kFurthestCode = 1000;

}  // namespace

int nearest_code(const lang::Lines& lines, int line, int step) {
  for (int left = kFurthestCode; left > 0 && line >= 0 && line < lines.size(); --left, line += step) {
    if (lines.is_code(line)) return line;
  }
  return -1;
}

float Term::weight() const {
  float use = is(TermUse::kRemoved) || is(TermUse::kAdded) ? 1
              : is(TermUse::kKept) || is(TermUse::kNamed)  ? 0.7F
                                                           : 0.3F;
  if (is(TermUse::kNamed) && is_changed()) use *= 1.5F;
  return std::min(1.0F, use * lang::token_weight(token) * std::sqrt(2.0F / static_cast<float>(std::max(lines, 2))));
}

void Terms::add(lang::Token token, TermUse use) {
  if (lang::class_of(token) == lang::TokenClass::kSyntax) return;
  int index = find(token);
  if (index < 0) {
    if (terms_.size() == kMost) return;
    index = static_cast<int>(terms_.size());
    terms_.push_back({token});
    size_t place = token >> kShift;
    while (places_[place] != 0) place = (place + 1) % places_.size();
    places_[place] = index + 1;
    tokens_[place] = token;
  }
  terms_[index].uses.set(static_cast<size_t>(use));
}

void Terms::add_changed(const FixedCode& fix) {
  std::map<lang::Token, int> gains;
  const auto count = [&](const lang::Lines& lines, int sign, bool comments) {
    for (int line = 0; line < lines.size(); ++line) {
      if (lines.is_comment(line) != comments) continue;
      for (const lang::Token token : lines.tokens(line)) gains[token] += sign;
    }
  };
  for (const bool comments : {false, true}) {
    for (const auto& file : fix.files) {
      count(file->delta->removed().lines, -1, comments);
      count(file->delta->added().lines, 1, comments);
    }
    if (!gains.empty()) break;
  }
  // Leave room for the other uses, and prefer what changed in number.
  for (const bool kept : {false, true}) {
    for (const auto& [token, gain] : gains) {
      if ((gain == 0) != kept || terms_.size() >= kMost * 3 / 4) continue;
      add(token, gain < 0 ? TermUse::kRemoved : gain > 0 ? TermUse::kAdded : TermUse::kKept);
    }
  }
}

void Terms::add_imported(const FixFile& file) {
  const history::Side& added = file.delta->added();
  for (size_t hunk = 0; hunk < std::min(file.delta->hunks().size(), kMost); ++hunk) {
    const lang::Definition* around = file.source.definition_at(file.delta->hunks()[hunk].old_start);
    if (around == nullptr) continue;
    std::bitset<kMost> used;
    for (const lang::Token token :
         file.lines.tokens(around->first_line, std::min(around->last_line + 1, file.lines.size()))) {
      if (const int index = find(token); index >= 0) used.set(index);
    }
    for (const lang::Token token : added.lines.tokens(added.starts[hunk], added.starts[hunk + 1])) {
      const int index = find(token);
      if (index >= 0 && !used[index] && lang::class_of(token) == lang::TokenClass::kName &&
          terms_[index].is(TermUse::kAdded))
        add(token, TermUse::kImported);
    }
  }
}

Terms::Terms(const FixedCode& fix) {
  add_changed(fix);
  for (const lang::Token name : fix.wording.code_names) add(name, TermUse::kNamed);
  for (const auto& file : fix.files) {
    add_imported(*file);
    for (const git::Hunk& hunk : file->delta->hunks()) {
      if (const lang::Definition* around = file->source.definition_at(hunk.old_start))
        add(lang::name_token(around->name), TermUse::kFunction);
      for (const int line :
           {nearest_code(file->lines, hunk.old_start - 1, -1), nearest_code(file->lines, hunk.old_end(), 1)}) {
        if (line < 0) continue;
        for (const lang::Token token : file->lines.tokens(line)) add(token, TermUse::kAround);
      }
    }
  }

  std::map<lang::Token, int> plain_words;
  for (const auto& file : fix.files) {
    for (const lang::Token token : file->lines.tokens(0, file->lines.size())) {
      if (const int index = find(token); index >= 0) ++terms_[index].lines;
      if (lang::class_of(token) == lang::TokenClass::kName && fix.wording.names.contains(token)) ++plain_words[token];
    }
  }
  for (const auto& [token, lines] : plain_words) {
    if (lines > kMostLinesOfPlainWord && find(token) < 0) continue;
    add(token, TermUse::kNamed);
    if (const int index = find(token); index >= 0) terms_[index].lines = lines;
  }
}

float Terms::relevance(std::span<const lang::Token> tokens) const {
  float total = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const int index = find(*token);
    if (index >= 0 && std::find(tokens.begin(), token, *token) == token) total += terms_[index].weight();
  }
  return total;
}

}  // namespace tracevic::evidence
