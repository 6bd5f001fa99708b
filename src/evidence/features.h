#pragma once

#include "evidence/evidence.h"
#include "evidence/feature.h"

namespace tracevic::evidence {

struct LineView {
  const Evidence& evidence;
  const TracedLine& line;
};

/// One step of a line's chain.
struct LinkView {
  const Evidence& evidence;
  const TracedLine& line;
  int index;

  const Step& step() const { return line.chain.steps[index]; }
};

const FeatureList<LineView>& line_features();
const FeatureList<LinkView>& link_features();

/// The group of the features that rest on a role or on a use of terms. `of_paper` is that of the lines at the fix.
inline std::string_view group_of(Role role, std::string_view of_paper) {
  return role <= Role::kShifted     ? of_paper
         : role >= Role::kOperation ? "flaw"
         : role >= Role::kTopical   ? "words"
                                    : "wider";
}
inline std::string_view group_of(TermUse use) {
  return use == TermUse::kNamed ? "words" : use == TermUse::kSliced ? "flaw" : "terms";
}

/// The hunk that holds a step's line; an empty one if the line is untouched.
git::Hunk hunk_of(const Step& step);
/// The share of the line's names that stand in no line that the commit removed from the file. Near 0, the operation
/// was there before, in another form.
double novelty_of(const Step& step);

/// A shortlisted candidate.
struct CandidateView {
  const Evidence& evidence;
  const Candidate& candidate;
};

/// The most that `measure` gives for the candidate's effect on any one region.
template <class Measure>
double most_of_effects(const CandidateView& view, const Measure& measure) {
  double most = 0;
  for (const Candidate::Change& change : view.candidate.changes)
    most = std::max<double>(most, measure(change.entry().effect));
  return most;
}

/// 0 for a later time.
inline double days_before_fix(const Evidence& evidence, int64_t time) {
  return std::max(0.0, days_between(time, evidence.fix.time));
}

const FeatureList<CandidateView>& candidate_features();

/// The features that are one of Candidate's shares, which it explains.
extern const std::vector<std::pair<const char*, float Candidate::*>> kCandidateShares;

void add_flaw_features(FeatureList<CandidateView>& table);
void add_flaw_features(FeatureList<Evidence>& table);
void add_first_use_features(FeatureList<CandidateView>& table);

/// What holds for the fix as a whole.
const FeatureList<Evidence>& fix_features();

}  // namespace tracevic::evidence
