#include "rank/definition.h"

#include <numeric>

#include "graph/details.h"

namespace tracevic {
namespace {

// A little under how often the commit that a rule names is the labelled one; docs/accuracy.md has the counts.
constexpr float kPlainProbability = 0.7F;
constexpr float kCarrierFactor = 0.1F;

bool is_put_back(const Candidate& candidate) {
  // Undoing a revert applies an earlier fix again, for a flaw that is older than both.
  static const TokenSet revert(words_of("revert"));
  return candidate.put_back >= 0.85F && candidate.mirrored >= 0.5F && !candidate.details->wording.subject.meets(revert);
}

bool only_carried(const Evidence& evidence, const Candidate& candidate) {
  bool carries_key_line = false;
  for (const auto& [index, step] : candidate.steps) {
    const TracedLine& line = evidence.lines[index];
    const bool carries = only_carries(line.chain.steps[step].kind);
    // A copy or an extracted function gets a new name.
    if (!carries && (line.is_key() || (line.role(Role::kFunction) > 0 && line.role(Role::kSignature) == 0)))
      return false;
    carries_key_line |= line.is_key();
  }
  return carries_key_line && candidate.put_back == 0;
}

/// Whether the fix only adds, and the candidate wrote the line that it guards (the next one, which uses its names) as
/// it still stands.
bool wrote_guarded_line(const Evidence& evidence, const Candidate& candidate) {
  bool is_any_guarded = false;
  for (const TracedLine& line : evidence.lines) {
    if (line.role(Role::kDeleted) > 0) return false;
    if (line.role(Role::kAnchor) == 0 || line.role(Role::kConsumer) == 0) continue;
    const auto last = std::ranges::find_if_not(line.chain.steps, only_carries, &Step::kind);
    if (last == line.chain.steps.end() || last->kind == StepKind::kEdited || last->place.at().commit != candidate.id)
      return false;
    is_any_guarded = true;
  }
  return is_any_guarded;
}

/// Sets one probability, and scales the others so that all still sum to 1.
void set_probability(Scores& scores, size_t index, float probability) {
  scores.candidates[index] = 0;
  const float others = std::reduce(scores.candidates.begin(), scores.candidates.end(), scores.none);
  const float scale = others > 0 ? (1 - probability) / others : 0;
  for (float& other : scores.candidates) other *= scale;
  scores.none = others > 0 ? scores.none * scale : 1 - probability;
  scores.candidates[index] = probability;
}

}  // namespace

void apply_definition(const Evidence& evidence, Kind kind, Scores& scores) {
  std::optional<size_t> put_back;
  for (size_t i = 0; i < evidence.shortlisted; ++i) {
    const float probability = scores.candidates[i];
    if (is_put_back(evidence.candidates[i])) {
      if (!put_back || probability > scores.candidates[*put_back]) put_back = i;
    } else if (kind == Kind::kVulnerability && only_carried(evidence, evidence.candidates[i])) {
      set_probability(scores, i, kCarrierFactor * probability / (1 - probability + kCarrierFactor * probability));
    }
  }
  const auto raise = [&](size_t index, float least) {
    if (scores.candidates[index] < least) set_probability(scores, index, least);
  };
  if (put_back) return raise(*put_back, kPlainProbability);
  const std::span<const Candidate> shortlist = evidence.shortlist();
  const auto writer = std::ranges::find_if(
      shortlist, [&](const Candidate& candidate) { return wrote_guarded_line(evidence, candidate); });
  const bool lost_a_check =
      std::ranges::any_of(shortlist, [](const Candidate& candidate) { return candidate.put_back >= 0.5F; });
  if (writer != shortlist.end() && !lost_a_check)
    raise(writer - shortlist.begin(), kPlainProbability * (1 - evidence.maturity()));
}

}  // namespace tracevic
