#include "evidence/shortlist.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

#include "base/text.h"
#include "evidence/shortlist_weights.h"

namespace tracevic::evidence {
namespace {

using View = const CandidateView&;

FeatureList<CandidateView> make_features() {
  FeatureList<CandidateView> table;
  for (size_t role = 0; role < kRoles; ++role) {
    table.add(fmt::format("wrote.{}", kRoleNames[role]),
              [role](View v) { return stretched(v.candidate.roles[role].origin + v.candidate.roles[role].earlier); });
    table.add(fmt::format("edited.{}", kRoleNames[role]),
              [role](View v) { return stretched(v.candidate.roles[role].edited); });
  }
  for (size_t use = 0; use < kTermUseNames.size(); ++use) {
    table.add(fmt::format("changed.{}", kTermUseNames[use]), [use](View v) {
      const TermShares& shares = v.candidate.terms[use];
      return stretched(shares.raised + shares.touched + shares.lowered);
    });
    table.add(fmt::format("first_used.{}", kTermUseNames[use]),
              [use](View v) { return stretched(v.candidate.terms[use].first); });
  }
  for (const auto& [name, share] : kCandidateShares)
    table.add(name, [share = share](View v) { return stretched(v.candidate.*share); });
  add_first_use_features(table);
  table.add("flaw.context_raised", [](View v) {
    return stretched(most_of_effects(v, [](const Effect& effect) { return effect.raised.of(Part::kContext); }));
  });
  table.add("flaw.changed", [](View v) { return !v.candidate.changes.empty(); });
  table.add("steps.any", [](View v) { return !v.candidate.steps.empty(); });
  table.add("commit.youth",
            [](View v) { return 2 / std::sqrt(1 + days_before_fix(v.evidence, v.candidate.time) / 20); });
  table.add("commit.age_of_bug", [](View v) {  // Vulnerabilities live much longer.
    return v.evidence.is_vulnerability ? 0 : scaled(days_before_fix(v.evidence, v.candidate.time));
  });
  table.add("commit.creates_file", [](View v) { return v.candidate.touches.front().at().creates_file(); });
  table.add("steps.lines", [](View v) { return scaled(3 * v.candidate.steps.size()); });
  table.add("commit.in_changed_file", [](View v) { return v.candidate.touches.front().in_changed_file; });
  table.add("commit.is_merge", [](View v) { return v.candidate.touches.front().at().is_merge; });
  return table;
}

const FeatureList<CandidateView>& features() {
  static const FeatureList<CandidateView> table = make_features();
  return table;
}

/// One for each feature. A feature that is newer than the weights has none yet.
std::vector<float> read_weights() {
  const std::vector<std::string>& names = features().names();
  std::vector<float> weights(names.size());
  for (std::string_view line : split(kShortlistWeights, '\n')) {
    const auto name = std::ranges::find(names, take_until(line, '\t'));
    if (name != names.end()) std::from_chars(line.begin(), line.end(), weights[name - names.begin()]);
  }
  return weights;
}

}  // namespace

double shortlist_score(const CandidateView& view) {
  static const std::vector<float> weights = read_weights();
  return std::inner_product(weights.begin(), weights.end(), features()(view).begin(), 0.0);
}

Sample shortlist_sample(const Evidence& evidence) {
  Sample sample;
  for (const Candidate& candidate : evidence.shortlist())
    sample.candidates.push_back({.features = features()({evidence, candidate})});
  return sample;
}

const FeatureNames& shortlist_feature_names() {
  static const FeatureNames names{.candidate = features().names()};
  return names;
}

}  // namespace tracevic::evidence
