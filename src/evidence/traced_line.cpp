#include "evidence/traced_line.h"

#include <cmath>
#include <map>

namespace tracevic::evidence {
namespace {

constexpr std::array<float, kRoles> kRoleImportance{8, 5, 1.5F, 3, 1.5F, 2.5F, 2, 0.3F, 1.5F, 1, 1, 1.5F, 2, 2, 1, 2};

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
  const history::Side& added = line.file->delta->added();
  const int first = added.starts[line.hunk_in_file];
  for (int index = first; index < std::min(added.starts[line.hunk_in_file + 1], first + kMostAddedLines); ++index) {
    if (added.lines.is_code(index)) append(added.lines.text(index));
  }
  return text;
}

/// From 0 to 1, for each of several texts, given the words of the message that each has.
std::vector<float> weigh(const change::Wording& wording, const std::vector<change::TokenSet>& shared) {
  std::map<lang::Token, float> counts;
  for (const change::TokenSet& words : shared) {
    for (const lang::Token word : words) ++counts[word];
  }
  std::vector<float> weights;
  weights.reserve(shared.size());
  for (const change::TokenSet& words : shared) {
    float sum = 0;
    for (const lang::Token word : words)
      sum += (wording.subject.contains(word) ? 1 : 0.25F) / std::sqrt(2 + counts[word]);
    weights.push_back(std::min(1.0F, sum * sum));
  }
  return weights;
}

std::vector<lang::Token> words_among(const change::TokenSet& wanted, std::string_view text) {
  std::vector<lang::Token> words = change::words_of(text);
  std::erase_if(words, [&](lang::Token word) { return !wanted.contains(word); });
  return words;
}

}  // namespace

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
  std::vector<change::TokenSet> shared;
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
