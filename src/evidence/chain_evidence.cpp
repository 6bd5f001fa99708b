#include <algorithm>
#include <map>
#include <set>

#include "change/patch.h"
#include "evidence/candidate.h"

namespace tracevic::evidence {
namespace {

constexpr int kStatementReach = 2;

/// Whether a step put a token into its line that did not just move there from another line of the statement.
bool brings(const Step& step, Token token) {
  if (only_carries(step.kind) ||
      std::ranges::count(step.before.tokens(), token) >= std::ranges::count(step.after.tokens(), token))
    return false;
  if (step.before.lines == nullptr || lang::class_of(token) == TokenClass::kSyntax) return true;
  const auto count_around = [&](const history::LineText& line) {
    return std::ranges::count(line.lines->tokens(std::max(0, line.index - kStatementReach),
                                                 std::min(line.lines->size(), line.index + kStatementReach + 1)),
                              token);
  };
  return count_around(step.before) < count_around(step.after);
}

void add_roles(const Terms& terms, const TracedLine& line, const std::array<float, kRoles>& shares,
               CandidateTable& candidates) {
  const std::vector<Step>& steps = line.chain.steps;
  std::vector<float> born(steps.size());
  float total = 0;
  for (const Token token : line.text().tokens()) {
    const int term = terms.find(token);
    const float weight = lang::token_weight(token) * (term < 0 ? 0.3F : 0.3F + terms.all()[term].weight());
    born[birth_of(line.chain, token)] += weight;
    total += weight;
  }
  const int origin = origin_of(line.chain);
  const int last = static_cast<int>(std::ranges::find_if_not(steps, only_carries, &Step::kind) - steps.begin());
  for (int i = 0; i < steps.size(); ++i) {
    const bool carried = only_carries(steps[i].kind);
    Candidate& candidate = candidates[steps[i].place.at()];
    for (size_t role = 0; role < kRoles; ++role) {
      if (shares[role] == 0) continue;
      RoleShares& sums = candidate.roles[role];
      if (i == last) sums.last += shares[role];
      if (total > 0) sums.born += shares[role] * born[i] / total;
      (i == origin  ? sums.origin
       : carried    ? sums.carried
       : i < origin ? sums.edited
                    : sums.earlier) += shares[role] * steps[i].confidence;
    }
  }
}

/// Compares what the fix does to each deleted line with what each step did to it.
void add_reversals(const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  float all_dropped = 0;
  float all_gained = 0;
  float all_lines = 0;
  for (const TracedLine& line : lines) {
    const float weight = line.role(Role::kDeleted);
    if (weight == 0 || line.chain.steps.empty()) continue;
    const std::vector<Token> dropped = dropped_tokens(line);
    const std::vector<Token> gained = gained_tokens(line);
    all_lines += weight;
    all_dropped += dropped.empty() ? 0 : weight;
    all_gained += gained.empty() ? 0 : weight;
    for (const Token token : dropped) {
      const Step& birth = line.chain.steps[birth_of(line.chain, token)];
      const float share = weight * lang::token_weight(token) / total_weight(dropped);
      candidates[birth.place.at()].wrote_dropped += share;
      // Where the fix drops the whole line, every edit of it brought something that is dropped.
      if (birth.kind == StepKind::kEdited && line.replacement.lines != nullptr && renaming_of(birth) < 1)
        candidates[birth.place.at()].edited_dropped += share;
    }
    for (const Step& step : line.chain.steps) {
      if (only_carries(step.kind) || gained.empty()) continue;
      Candidate& candidate = candidates[step.place.at()];
      const std::vector<Token> still_new =
          change::tokens_missing(gained, change::tokens_missing(step.before.tokens(), step.after.tokens()));
      candidate.took_restored += weight * (1 - total_weight(still_new) / total_weight(gained));
      if (std::ranges::equal(step.before.tokens(), line.replacement.tokens())) candidate.reverted_lines += weight;
    }
  }
  for (Candidate& candidate : candidates.all()) {
    if (all_dropped > 0) candidate.wrote_dropped /= all_dropped;
    if (all_dropped > 0) candidate.edited_dropped /= all_dropped;
    if (all_gained > 0) candidate.took_restored /= all_gained;
    if (all_lines > 0) candidate.reverted_lines /= all_lines;
  }
}

void add_hunk_coverage(const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  std::map<int, float> weights;
  for (const TracedLine& line : lines) {
    if (line.is_key())
      weights[line.hunk] = std::min(
          1.0F, weights[line.hunk] + line.role(Role::kDeleted) + line.role(Role::kAnchor) + line.role(Role::kShifted));
  }
  float total = 0;
  for (const auto& [hunk, weight] : weights) total += weight;
  std::set<std::pair<int, git::ObjectId>> seen;
  for (const TracedLine& line : lines) {
    for (const Step& step : line.chain.steps) {
      if (!line.is_key() || only_carries(step.kind) || !seen.emplace(line.hunk, step.place.at().commit).second)
        continue;
      candidates[step.place.at()].hunks_written += weights[line.hunk] / total;
    }
  }
}

/// Credits the commit that first brought each term into the changed definitions.
void add_local_births(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  std::map<int, const Revision*> oldest;
  for (const TracedLine& line : lines) {
    if ((line.role(Role::kFunction) == 0 && !line.is_key()) || line.chain.steps.empty()) continue;
    for (const Token token : line.text().tokens()) {
      const int term = terms.find(token);
      if (term < 0) continue;
      const Revision& revision = line.chain.steps[birth_of(line.chain, token)].place.at();
      if (!oldest.contains(term) || revision.time < oldest[term]->time) oldest[term] = &revision;
    }
  }
  for (size_t use = 0; use < kTermUseNames.size(); ++use) {
    float total = 0;
    for (const auto& [term, revision] : oldest) total += terms.all()[term].uses[use] ? terms.all()[term].weight() : 0;
    for (const auto& [term, revision] : oldest) {
      if (terms.all()[term].uses[use]) candidates[*revision].terms[use].local += terms.all()[term].weight() / total;
    }
  }
}

}  // namespace

int64_t count_in(const Side& side, Token token) {
  return std::ranges::count(side.lines.tokens(0, side.lines.size()), token);
}

int birth_of(const history::Chain& chain, Token token) {
  const auto found = std::ranges::find_if(chain.steps, [&](const Step& step) { return brings(step, token); });
  return std::min<int>(found - chain.steps.begin(), std::ssize(chain.steps) - 1);
}

int origin_of(const history::Chain& chain) {
  const auto found = std::ranges::find(chain.steps, StepKind::kRewritten, &Step::kind);
  return std::min<int>(found - chain.steps.begin(), std::ssize(chain.steps) - 1);
}

double renaming_of(const Step& step) {
  if (step.delta == nullptr || only_carries(step.kind) || step.before.tokens().size() != step.after.tokens().size())
    return 0;
  for (size_t i = 0; i < step.after.tokens().size(); ++i) {
    const Token before = step.before.tokens()[i];
    const Token after = step.after.tokens()[i];
    if (before == after) continue;
    if (lang::class_of(before) != TokenClass::kName || lang::class_of(after) != TokenClass::kName) return 0;
    const int64_t replaced = count_in(step.delta->removed(), before);
    if (replaced < 2 || 2 * count_in(step.delta->added(), before) >= replaced ||
        count_in(step.delta->added(), after) < 2)
      return 0.3;
  }
  return 1;
}

std::vector<Token> dropped_tokens(const TracedLine& line) {
  return line.role(Role::kDeleted) > 0 ? change::tokens_missing(line.text().tokens(), line.replacement.tokens())
                                       : std::vector<Token>();
}

std::vector<Token> gained_tokens(const TracedLine& line) {
  return line.role(Role::kDeleted) > 0 ? change::tokens_missing(line.replacement.tokens(), line.text().tokens())
                                       : std::vector<Token>();
}

void add_chain_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  std::array<float, kRoles> totals{};
  for (const TracedLine& line : lines) {
    for (size_t role = 0; role < kRoles; ++role) totals[role] += line.roles[role];
  }
  for (int index = 0; index < lines.size(); ++index) {
    const TracedLine& line = lines[index];
    if (line.chain.steps.empty()) continue;
    std::array<float, kRoles> shares{};
    // A role that only a few weak lines have cannot give a full share.
    for (size_t role = 0; role < kRoles; ++role) shares[role] = line.roles[role] / std::max(totals[role], 0.5F);
    add_roles(terms, line, shares, candidates);
    for (int step = 0; step < line.chain.steps.size(); ++step)
      candidates[line.chain.steps[step].place.at()].steps.push_back({index, step});
  }
  add_reversals(lines, candidates);
  add_hunk_coverage(lines, candidates);
  add_local_births(terms, lines, candidates);
}

}  // namespace tracevic::evidence
