#include "rank/find.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/keep_best.h"
#include "base/parallel.h"
#include "evidence/candidate.h"
#include "evidence/evidence.h"

namespace tracevic::rank {
namespace {

// A runner-up this likely is selected too.
constexpr double kLeastSelected = 0.4;

double rounded(double probability) {
  return std::round(probability * 1e4) / 1e4;
}

void rank_commits(git::Repository& repository, const evidence::Evidence& evidence, const model::Scores& scores,
                  size_t top, Ranking& ranking) {
  const auto probability = [&](size_t i) { return i < scores.candidates.size() ? scores.candidates[i] : 0.0; };
  std::vector<size_t> order(evidence.candidates.size());
  std::iota(order.begin(), order.end(), 0);
  keep_best(order, order.size(), probability);

  // Where a shallow clone is cut, one commit seems to write everything, so its probability goes to "none".
  const auto is_cut_off = [&](size_t i) { return repository.is_cut_off(evidence.candidates[i].id); };
  const bool has_answer = evidence.fix.repairs_code && !order.empty() && !is_cut_off(order.front());
  double none = scores.none;
  for (const size_t i : order) none += is_cut_off(i) ? probability(i) : 0;
  ranking.none = rounded(none);
  std::erase_if(order, is_cut_off);
  for (const size_t i : order) {
    if (i < evidence.shortlisted) ranking.shortlist.push_back({evidence.candidates[i].id, rounded(probability(i))});
    if (has_answer && (ranking.selected.empty() || probability(i) >= kLeastSelected))
      ranking.selected.push_back(evidence.candidates[i].id);
  }

  if (top != 0 && order.size() > top) order.resize(top);
  std::vector<git::ObjectId> ids;
  ids.reserve(order.size());
  for (const size_t i : order) ids.push_back(evidence.candidates[i].id);
  for (git::CommitPtr& commit : repository.commits(ids)) {
    const size_t i = order[ranking.commits.size()];
    ranking.commits.push_back(
        {std::move(commit), rounded(probability(i)), reasons_for(evidence, evidence.candidates[i])});
  }
}

void rank_lines(git::Repository& repository, const evidence::Evidence& evidence, const evidence::TemporalGraph& graph,
                const model::Scores& scores, Ranking& ranking) {
  for (size_t i = 0; i < graph.lines.size(); ++i) {
    const evidence::TracedLine& line = evidence.lines[graph.lines[i]];
    RootCauseLine& described = ranking.lines.emplace_back(describe_line(repository, line));
    described.score = rounded(scores.lines[i]);
    described.subgraph = static_cast<int>(i);
  }
  std::ranges::stable_sort(ranking.lines, std::greater(), &RootCauseLine::score);
}

}  // namespace

model::Model load_model(const std::filesystem::path& file) {
  return file.empty() ? model::Model::parse(model::default_model_bytes(), evidence::feature_names())
                      : model::Model::load(file, evidence::feature_names());
}

Ranking start_ranking(git::Repository& repository, const change::Fix& fix) {
  Ranking ranking{.fix = fix};
  for (const change::Part& part : fix.parts) {
    for (const git::ObjectId& id :
         change::declared_commits(repository, part.commit->message, change::Declarations::kAll)) {
      if (std::ranges::count(ranking.declared, id) == 0 && !fix.has_commit(id)) ranking.declared.push_back(id);
    }
  }
  return ranking;
}

Ranking find_inducing(history::Session& session, history::History& history, const model::Model& model,
                      const change::Fix& fix, const FindOptions& options) {
  Ranking ranking;
  std::shared_ptr<const evidence::Evidence> facts;
  // Looking up the ids in the message starts git, which takes as long as a small query.
  side_by_side(
      [&] {
        facts = std::make_shared<evidence::Evidence>(
            history, session.parses(), fix, evidence::Evidence::Options{options.kind == model::Kind::kVulnerability});
      },
      [&] { ranking = start_ranking(history.repository(), fix); });
  ranking.facts = std::move(facts);
  const evidence::Evidence& evidence = *ranking.facts;
  ranking.notes = evidence.fix.notes;
  if (evidence.candidates.empty()) {
    if (!evidence.fix.files.empty())
      ranking.notes.emplace_back("only the fix's own commits ever touched the files that it changes");
    return ranking;
  }
  evidence::TemporalGraph graph = session.work().timed(
      history::Stage::kGraphs, [&] { return evidence::build_temporal_graph(history, session.parses(), evidence); });
  const model::Scores scores =
      session.work().timed(history::Stage::kNetwork, [&] { return model.score(graph.sample, options.kind); });
  session.work().timed(history::Stage::kAnswer, [&] {
    rank_commits(history.repository(), evidence, scores, options.top, ranking);
    ranking.origins = find_origins(evidence, ranking);
    rank_lines(history.repository(), evidence, graph, scores, ranking);
  });
  ranking.graph = std::move(graph);
  return ranking;
}

}  // namespace tracevic::rank
