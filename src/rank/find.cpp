#include "rank/find.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/keep_best.h"
#include "change/patch.h"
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
  const bool has_answer = !order.empty() && !is_cut_off(order.front());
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
  float most_important = 0;
  for (const int index : graph.lines) most_important = std::max(most_important, evidence.lines[index].importance());
  for (size_t i = 0; i < graph.lines.size(); ++i) {
    const evidence::TracedLine& line = evidence.lines[graph.lines[i]];
    RootCauseLine& described = ranking.lines.emplace_back(describe_line(repository, line));
    // The line ranker learns only whether a chain holds the cause, which is as true of a bystander as of the flaw.
    described.score = rounded(scores.lines[i] * std::sqrt(line.importance() / most_important));
    described.subgraph = static_cast<int>(i);
  }
  std::ranges::stable_sort(ranking.lines, std::greater(), &RootCauseLine::score);
}

// A little under how often the commit that a rule names is the labelled one; docs/accuracy.md has the counts.
constexpr float kPlainProbability = 0.7F;
constexpr float kCarrierFactor = 0.1F;

bool is_put_back(const evidence::Candidate& candidate) {
  // Undoing a revert applies an earlier fix again, for a flaw that is older than both.
  static const change::TokenSet revert(change::words_of("revert"));
  return candidate.put_back >= 0.85F && candidate.mirrored >= 0.5F && !candidate.details->wording.subject.meets(revert);
}

bool only_carried(const evidence::Evidence& evidence, const evidence::Candidate& candidate) {
  bool carries_key_line = false;
  for (const auto& [index, step] : candidate.steps) {
    const evidence::TracedLine& line = evidence.lines[index];
    const bool carries = history::only_carries(line.chain.steps[step].kind);
    // A copy or an extracted function gets a new name.
    if (!carries &&
        (line.is_key() || (line.role(evidence::Role::kFunction) > 0 && line.role(evidence::Role::kSignature) == 0)))
      return false;
    carries_key_line |= line.is_key();
  }
  return carries_key_line && candidate.put_back == 0;
}

/// Whether an edit gave a line a name that the fix's guard tests, other than by renaming.
bool brings_guarded_name(const evidence::Evidence& evidence, const history::Step& step) {
  return evidence::renaming_of(step) == 0 &&
         std::ranges::any_of(change::tokens_missing(step.after.tokens(), step.before.tokens()), [&](lang::Token token) {
           const int term = evidence.terms.find(token);
           return term >= 0 && lang::class_of(token) == lang::TokenClass::kName &&
                  evidence.terms.all()[term].is(evidence::TermUse::kAdded);
         });
}

/// Whether the fix only adds, and the candidate wrote the line that it guards (the next one, which uses its names) as
/// it still stands, or gave it what the guard tests.
bool wrote_guarded_line(const evidence::Evidence& evidence, const evidence::Candidate& candidate) {
  bool is_any_guarded = false;
  for (const evidence::TracedLine& line : evidence.lines) {
    if (line.role(evidence::Role::kDeleted) > 0) return false;
    if (line.role(evidence::Role::kAnchor) == 0 || line.role(evidence::Role::kConsumer) == 0) continue;
    const auto last = std::ranges::find_if_not(line.chain.steps, history::only_carries, &history::Step::kind);
    if (last == line.chain.steps.end() ||
        (last->kind == history::StepKind::kEdited && !brings_guarded_name(evidence, *last)) ||
        last->place.at().commit != candidate.id)
      return false;
    is_any_guarded = true;
  }
  return is_any_guarded;
}

/// Sets one probability, and scales the others so that all still sum to 1.
void set_probability(model::Scores& scores, size_t index, float probability) {
  scores.candidates[index] = 0;
  const float others = std::reduce(scores.candidates.begin(), scores.candidates.end(), scores.none);
  const float scale = others > 0 ? (1 - probability) / others : 0;
  for (float& other : scores.candidates) other *= scale;
  scores.none = others > 0 ? scores.none * scale : 1 - probability;
  scores.candidates[index] = probability;
}

/// Holds the network's probabilities to the definition of an inducing commit, in the plain situations that training
/// shows too seldom to teach: a fix that puts back just what one commit took out; a fix that guards one commit's line
/// in a short history; and, for a vulnerability, a commit that only moved, copied or restored the flawed code.
void apply_definition(const evidence::Evidence& evidence, model::Kind kind, model::Scores& scores) {
  std::optional<size_t> put_back;
  for (size_t i = 0; i < evidence.shortlisted; ++i) {
    const float probability = scores.candidates[i];
    if (is_put_back(evidence.candidates[i])) {
      if (!put_back || probability > scores.candidates[*put_back]) put_back = i;
    } else if (kind == model::Kind::kVulnerability && only_carried(evidence, evidence.candidates[i])) {
      set_probability(scores, i, kCarrierFactor * probability / (1 - probability + kCarrierFactor * probability));
    }
  }
  const auto raise = [&](size_t index, float least) {
    if (scores.candidates[index] < least) set_probability(scores, index, least);
  };
  if (put_back) return raise(*put_back, kPlainProbability);
  const std::span<const evidence::Candidate> shortlist = evidence.shortlist();
  const auto writer = std::ranges::find_if(
      shortlist, [&](const evidence::Candidate& candidate) { return wrote_guarded_line(evidence, candidate); });
  const bool lost_a_check =
      std::ranges::any_of(shortlist, [](const evidence::Candidate& candidate) { return candidate.put_back >= 0.5F; });
  if (writer != shortlist.end() && !lost_a_check)
    raise(writer - shortlist.begin(), kPlainProbability * (1 - evidence.maturity()));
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
  Ranking ranking = start_ranking(history.repository(), fix);
  ranking.facts = std::make_shared<evidence::Evidence>(history, session.parses(), fix);
  const evidence::Evidence& evidence = *ranking.facts;
  ranking.notes = evidence.fix.notes;
  if (evidence.candidates.empty()) {
    if (!evidence.fix.files.empty())
      ranking.notes.emplace_back("only the fix's own commits ever touched the files that it changes");
    return ranking;
  }
  evidence::TemporalGraph graph = session.work().timed(
      history::Stage::kGraphs, [&] { return evidence::build_temporal_graph(history, session.parses(), evidence); });
  // The prior for vulnerabilities looks past rewrites. In a short history it would only blame the first commit.
  model::Scores scores = session.work().timed(
      history::Stage::kNetwork, [&] { return model.score(graph.sample, options.kind, evidence.maturity()); });
  session.work().timed(history::Stage::kAnswer, [&] {
    apply_definition(evidence, options.kind, scores);
    rank_commits(history.repository(), evidence, scores, options.top, ranking);
    rank_lines(history.repository(), evidence, graph, scores, ranking);
  });
  ranking.graph = std::move(graph);
  return ranking;
}

}  // namespace tracevic::rank
