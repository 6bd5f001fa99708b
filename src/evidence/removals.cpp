#include <cmath>
#include <map>
#include <set>

#include "change/patch.h"
#include "evidence/candidate.h"
#include "flaw/guards.h"
#include "history/delta.h"

namespace tracevic::evidence {
namespace {

constexpr int kMostComparedLines = 24;
// A hunk longer than this is a new piece of code or the end of one, and not an edit that a fix could undo.
constexpr int kLongestEdit = 60;

/// Whether the delta adds again, in another hunk, the first real line that `hunk` removes.
bool moves_away(const Delta& delta, int hunk) {
  const Side& removed = delta.removed();
  for (int line = removed.starts[hunk]; line < removed.starts[hunk + 1]; ++line) {
    if (removed.lines.is_code(line) && total_weight(removed.lines.tokens(line)) >= 2) {
      const history::LineMatch match = history::match_line(removed, line, delta.added(), history::Reach::kSameDelta);
      return match.found() && !match.in_place;
    }
  }
  return false;
}

/// Compares each hunk of the fix with the hunks that earlier commits made at its key lines.
void add_undoing(const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  std::map<int, change::NetChange> own;
  std::map<std::pair<int, git::ObjectId>, std::tuple<const Revision*, float, float>>
      best;  // By hunk of the fix and commit.
  std::set<std::tuple<int, const Delta*, int>> seen;
  for (const TracedLine& line : lines) {
    if (!line.is_key()) continue;
    const change::NetChange& fix = own.try_emplace(line.hunk, *line.file->delta, line.hunk_in_file).first->second;
    const auto compare = [&](const Revision& revision, const Delta& delta, int hunk) {
      const git::Hunk& lines_of = delta.hunks()[hunk];
      if (lines_of.old_count + lines_of.new_count > kLongestEdit || fix.weight() == 0 ||
          !seen.emplace(line.hunk, &delta, hunk).second)
        return;
      const change::NetChange earlier(delta, hunk);
      float back = change::shared_weight(fix.gained, earlier.lost);
      if (back > 0 && moves_away(delta, hunk)) back = 0;
      auto& [made_by, mirrored, put_back] = best[{line.hunk, revision.commit}];
      made_by = &revision;
      mirrored = std::max(
          mirrored, 2 * (back + change::shared_weight(fix.lost, earlier.gained)) / (fix.weight() + earlier.weight()));
      // Any large removal holds some of the fix's tokens by chance.
      if (back > 0)
        put_back =
            std::max(put_back, back / total_weight(fix.gained) * std::min(1.0F, 4 * back / total_weight(earlier.lost)));
    };
    for (const Step& step : line.chain.steps) {
      if (step.delta != nullptr) compare(step.place.at(), *step.delta, step.hunk);
    }
    for (const history::Neighbour& near : line.chain.neighbours) {
      if (line.role(Role::kAnchor) > 0 || near.distance == 0)
        compare(near.place.at(), near.place.at().delta(), near.hunk);
    }
  }
  // The hunks share the credit, a large one more than a small one but not in proportion.
  float total = 0;
  for (const auto& [hunk, fix] : own) total += std::sqrt(fix.weight());
  for (const auto& [place, shares] : best) {
    const auto& [made_by, mirrored, put_back] = shares;
    const float part = std::sqrt(own.at(place.first).weight()) / total;
    candidates[*made_by].mirrored += part * mirrored;
    candidates[*made_by].put_back += part * put_back;
  }
}

/// Weighs the lines that a hunk removed and did not add again against those that the fix adds.
void add_cut(const Terms& terms, const Lines& fix_added, const Delta& delta, int hunk, float beside,
             Candidate& candidate) {
  const Side& removed = delta.removed();
  const Side& added = delta.added();
  const int end = std::min(removed.starts[hunk + 1], removed.starts[hunk] + kMostComparedLines);
  const std::span<const Token> replacement =
      added.lines.tokens(added.starts[hunk], std::min(added.starts[hunk + 1], added.starts[hunk] + kMostComparedLines));
  const std::vector<Token> lost = change::tokens_missing(removed.lines.tokens(removed.starts[hunk], end), replacement);
  if (!replacement.empty() && delta.hunks()[hunk].new_count > delta.hunks()[hunk].old_count) {
    candidate.added_beside = std::max(candidate.added_beside, beside);
  }
  if (lost.empty()) return;
  if (delta.hunks()[hunk].old_count > delta.hunks()[hunk].new_count) {
    candidate.cut_inside = 1;
    candidate.cut_beside = std::max(candidate.cut_beside, beside);
  }
  float lost_terms = 0;
  for (const Token token : TokenSet(lost)) {
    const int term = terms.find(token);
    if (term >= 0 && terms.all()[term].is(TermUse::kAdded)) lost_terms += terms.all()[term].weight();
  }
  candidate.cut_terms = std::max(candidate.cut_terms, lost_terms);

  float found = 0;
  float total = 0;
  for (int line = 0; line < std::min(fix_added.size(), kMostComparedLines); ++line) {
    if (!fix_added.is_code(line)) continue;
    const auto best_in = [&](const Side& side) {
      float best = 0;
      for (int other = side.starts[hunk];
           other < std::min(side.starts[hunk + 1], side.starts[hunk] + kMostComparedLines); ++other) {
        if ((side.lines.signature(other) & fix_added.signature(line)) == 0) continue;
        best = std::max(best, history::similarity(fix_added.tokens(line), side.lines.tokens(other)));
      }
      return best;
    };
    const float before = best_in(removed);
    const float weight = total_weight(fix_added.tokens(line));
    if (before >= 0.5F && before > best_in(added)) found += weight * before;
    total += weight;
  }
  if (total > 0) candidate.cut_likeness = std::max(candidate.cut_likeness, found / total);
}

/// A commit that deleted a check leaves no line to trace, so it is found as a neighbour of the traced lines.
void add_cuts(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  std::set<std::pair<const Delta*, int>> seen;
  for (const TracedLine& line : lines) {
    if (!line.file->delta || (line.role(Role::kFunction) == 0 && !line.is_key())) continue;
    const auto consider = [&](const Revision& revision, const Delta& delta, int hunk, int distance) {
      if (!seen.emplace(&delta, hunk).second) return;
      const float beside = line.is_key() ? 1 / static_cast<float>(1 + distance) : 0;
      add_cut(terms, line.file->delta->added().lines, delta, hunk, beside, candidates[revision]);
    };
    for (const history::Neighbour& near : line.chain.neighbours)
      consider(near.place.at(), near.place.at().delta(), near.hunk, near.distance);
    for (const Step& step : line.chain.steps) {
      if (step.delta != nullptr) consider(step.place.at(), *step.delta, step.hunk, 1);
    }
  }
}

/// The same for the functions that the flawed code calls. A lost branch counts most, since it may have been a check.
void add_cuts_in_callees(const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  static const flaw::Words is_check{"if", "assert"};
  for (const TracedLine& line : lines) {
    if (line.role(Role::kCallee) == 0) continue;
    for (const history::Neighbour& near : line.chain.neighbours) {
      const Delta& delta = near.place.at().delta();
      const git::Hunk& hunk = delta.hunks()[near.hunk];
      if (hunk.old_count <= hunk.new_count || hunk.old_count > kLongestEdit) continue;
      float& cut = candidates[near.place.at()].cut_in_callee;
      cut = std::max(cut, std::ranges::any_of(change::NetChange(delta, near.hunk).lost, is_check) ? 1 : 0.25F);
    }
  }
}

}  // namespace

void add_removal_evidence(const Terms& terms, const std::vector<TracedLine>& lines, CandidateTable& candidates) {
  add_cuts(terms, lines, candidates);
  add_cuts_in_callees(lines, candidates);
  add_undoing(lines, candidates);
}

}  // namespace tracevic::evidence
