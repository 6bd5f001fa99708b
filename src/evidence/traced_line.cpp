#include "evidence/traced_line.h"

#include <cmath>
#include <map>

namespace tracevic::evidence {
namespace {

// A plain word of the message counts as a name only if the code has it, and this seldom.
constexpr int kMostLinesOfPlainWord = 30;
// Code beyond so many lines of comment is near nothing.
constexpr int kFurthestCode = 1000;

constexpr std::array<float, kRoles> kRoleImportance{8, 5,    1.5F, 3, 1.5F, 2.5F, 2, 0.3F, 1.5F, 1,
                                                    1, 1.5F, 2,    2, 1,    2,    1, 2,    1,    1};

constexpr size_t kLongestLine = 200;

constexpr int kMostAddedLines = 8;

/// The line, what the fix makes of it or inserts beside it, and for a key line the name of its definition.
std::string text_about(const TracedLine& line) {
  std::string text(line.text().text().substr(0, kLongestLine));
  const auto append = [&](std::string_view more) { text.append(" ").append(more.substr(0, kLongestLine)); };
  append(line.replacement.text());
  if (!line.is_key()) return text;
  if (const lang::Definition* around = line.file->source.definition_at(line.line)) append(around->name);
  if (line.role(Role::kAnchor) == 0) return text;
  const Side& added = line.file->delta->added();
  const int first = added.starts[line.hunk_in_file];
  for (int index = first; index < std::min(added.starts[line.hunk_in_file + 1], first + kMostAddedLines); ++index) {
    if (added.lines.is_code(index)) append(added.lines.text(index));
  }
  return text;
}

/// From 0 to 1, for each of several texts, given the words of the message that each has.
std::vector<float> weigh(const change::Wording& wording, const std::vector<TokenSet>& shared) {
  std::map<Token, float> counts;
  for (const TokenSet& words : shared) {
    for (const Token word : words) ++counts[word];
  }
  std::vector<float> weights;
  weights.reserve(shared.size());
  for (const TokenSet& words : shared) {
    float sum = 0;
    for (const Token word : words) sum += (wording.subject.contains(word) ? 1 : 0.25F) / std::sqrt(2 + counts[word]);
    weights.push_back(std::min(1.0F, sum * sum));
  }
  return weights;
}

std::vector<Token> words_among(const TokenSet& wanted, std::string_view text) {
  std::vector<Token> words = change::words_of(text);
  std::erase_if(words, [&](Token word) { return !wanted.contains(word); });
  return words;
}

}  // namespace

int nearest_code(const Lines& lines, int line, int step) {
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

void Terms::add(Token token, TermUse use) {
  if (lang::class_of(token) == TokenClass::kSyntax) return;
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
  std::map<Token, int> gains;
  const auto count = [&](const Lines& lines, int sign, bool comments) {
    for (int line = 0; line < lines.size(); ++line) {
      if (lines.is_comment(line) != comments) continue;
      for (const Token token : lines.tokens(line)) gains[token] += sign;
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
  const Side& added = file.delta->added();
  for (size_t hunk = 0; hunk < std::min(file.delta->hunks().size(), kMost); ++hunk) {
    const lang::Definition* around = file.source.definition_at(file.delta->hunks()[hunk].old_start);
    if (around == nullptr) continue;
    std::bitset<kMost> used;
    for (const Token token :
         file.lines.tokens(around->first_line, std::min(around->last_line + 1, file.lines.size()))) {
      if (const int index = find(token); index >= 0) used.set(index);
    }
    for (const Token token : added.lines.tokens(added.starts[hunk], added.starts[hunk + 1])) {
      const int index = find(token);
      if (index >= 0 && !used[index] && lang::class_of(token) == TokenClass::kName && terms_[index].is(TermUse::kAdded))
        add(token, TermUse::kImported);
    }
  }
}

Terms::Terms(const FixedCode& fix) {
  add_changed(fix);
  for (const Token name : fix.wording.code_names) add(name, TermUse::kNamed);
  for (const auto& file : fix.files) {
    add_imported(*file);
    for (const git::Hunk& hunk : file->delta->hunks()) {
      if (const lang::Definition* around = file->source.definition_at(hunk.old_start))
        add(lang::name_token(around->name), TermUse::kFunction);
      for (const int line :
           {nearest_code(file->lines, hunk.old_start - 1, -1), nearest_code(file->lines, hunk.old_end(), 1)}) {
        if (line < 0) continue;
        for (const Token token : file->lines.tokens(line)) add(token, TermUse::kAround);
      }
    }
  }
  for (const Region& region : fix.regions) {
    for (const std::vector<int>* lines : {&region.operations, &region.definitions}) {
      for (const int line : *lines) {
        for (const Token token : region.file->lines.tokens(line)) {
          if (flaw::is_name(token)) add(token, TermUse::kSliced);
        }
      }
    }
  }

  std::map<Token, int> plain_words;
  for (const auto& file : fix.files) {
    for (const Token token : file->lines.tokens(0, file->lines.size())) {
      if (const int index = find(token); index >= 0) ++terms_[index].lines;
      if (lang::class_of(token) == TokenClass::kName && fix.wording.names.contains(token)) ++plain_words[token];
    }
  }
  for (const auto& [token, lines] : plain_words) {
    if (lines > kMostLinesOfPlainWord && find(token) < 0) continue;
    add(token, TermUse::kNamed);
    if (const int index = find(token); index >= 0) terms_[index].lines = lines;
  }
}

float Terms::relevance(std::span<const Token> tokens) const {
  float total = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const int index = find(*token);
    if (index >= 0 && std::find(tokens.begin(), token, *token) == token) total += terms_[index].weight();
  }
  return total;
}

Role TracedLine::main_role() const {
  for (const Role first : {Role::kDeleted, Role::kShifted, Role::kAnchor}) {
    if (role(first) > 0) return first;
  }
  size_t best = 0;
  for (size_t i = 1; i < kRoles; ++i) {
    if (roles[i] * kRoleImportance[i] > roles[best] * kRoleImportance[best]) best = i;
  }
  return static_cast<Role>(best);
}

float TracedLine::importance() const {
  float total = 0;
  for (size_t i = 0; i < kRoles; ++i) total += roles[i] * kRoleImportance[i];
  return total + (is_key() ? 2 + std::min(relevance, 2.0F) : 0);
}

void mark_topical(const change::Wording& wording, std::vector<TracedLine>& lines) {
  std::vector<TokenSet> shared;
  shared.reserve(lines.size());
  for (const TracedLine& line : lines) shared.emplace_back(words_among(wording.words, text_about(line)));
  const std::vector<float> weights = weigh(wording, shared);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].file->lines.is_code(lines[i].line)) continue;
    lines[i].roles[static_cast<size_t>(Role::kTopical)] = weights[i];
    if (lines[i].is_key()) lines[i].roles[static_cast<size_t>(Role::kDecisive)] = weights[i];
  }
}

}  // namespace tracevic::evidence
