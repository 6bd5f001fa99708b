#include "dataset/example.h"

#include "evidence/feature.h"
#include "evidence/shortlist.h"
#include "evidence/temporal_graph.h"

namespace tracevic::dataset {

model::Example make_example(history::Session& session, history::History& history, const change::Fix& fix,
                            std::span<const git::ObjectId> inducing, model::Kind kind, bool all_candidates) {
  constexpr size_t kMostCandidates = 3000;
  model::Example example{.is_vulnerability = kind == model::Kind::kVulnerability};
  const evidence::Evidence evidence(
      history, session.parses(), fix,
      {example.is_vulnerability, all_candidates ? kMostCandidates : evidence::Evidence::kShortlist, !all_candidates});
  example.sample = session.work().timed(history::Stage::kGraphs, [&] {
    return all_candidates ? evidence::shortlist_sample(evidence)
                          : evidence::build_temporal_graph(history, session.parses(), evidence).sample;
  });
  for (size_t i = 0; i < evidence.shortlisted; ++i) {
    if (std::ranges::count(inducing, evidence.candidates[i].id) > 0) example.inducing.push_back(static_cast<int>(i));
  }
  for (const git::CommitPtr& commit : history.repository().commits(inducing)) {
    example.age_days =
        std::max(example.age_days, static_cast<float>(evidence::days_between(commit->commit_time, evidence.fix.time)));
  }
  return example;
}

}  // namespace tracevic::dataset
