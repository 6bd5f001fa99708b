#include "dataset/example.h"

#include "graph/feature.h"
#include "graph/temporal_graph.h"

namespace tracevic {

Example make_example(Session& session, History& history, std::span<const ObjectId> parts,
                     std::span<const ObjectId> inducing) {
  const Evidence evidence(history, session.parses(), parts);
  Example example;
  example.sample = session.work().timed(
      Stage::kGraphs, [&] { return build_temporal_graph(history, session.parses(), evidence).sample; });
  for (size_t i = 0; i < evidence.shortlisted; ++i) {
    if (std::ranges::count(inducing, evidence.candidates[i].id) > 0) example.inducing.push_back(static_cast<int>(i));
  }
  for (const CommitPtr& commit : history.repository().commits(inducing)) {
    example.age_days =
        std::max(example.age_days, static_cast<float>(days_between(commit->commit_time, evidence.fix.time)));
  }
  return example;
}

}  // namespace tracevic
