#include "graph/topic.h"

#include <cmath>
#include <map>

namespace tracevic {
namespace {

constexpr size_t kLongestLine = 200;

constexpr int kMostAddedLines = 8;

/// The line, what the fix makes of it or inserts beside it, and for a key line the name of its definition.
std::string text_about(const TracedLine& line) {
  std::string text(line.text().text().substr(0, kLongestLine));
  const auto append = [&](std::string_view more) { text.append(" ").append(more.substr(0, kLongestLine)); };
  append(line.replacement.text());
  if (!line.is_key()) return text;
  if (const Definition* around = line.file->source.definition_at(line.line)) append(around->name);
  if (line.role(Role::kAnchor) == 0) return text;
  const Side& added = line.file->delta->added();
  const int first = added.starts[line.hunk_in_file];
  for (int index = first; index < std::min(added.starts[line.hunk_in_file + 1], first + kMostAddedLines); ++index) {
    if (added.lines.is_code(index)) append(added.lines.text(index));
  }
  return text;
}

/// From 0 to 1, for each of several texts, given the words of the message that each has.
std::vector<float> weigh(const Wording& wording, const std::vector<TokenSet>& shared) {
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
  std::vector<Token> words = words_of(text);
  std::erase_if(words, [&](Token word) { return !wanted.contains(word); });
  return words;
}

}  // namespace

void mark_topical(const Wording& wording, std::vector<TracedLine>& lines) {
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

}  // namespace tracevic
