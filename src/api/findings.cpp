// The ranking of an open fix, and its public values.

#include "report/findings.h"

#include <fmt/core.h>

#include "api/state.h"
#include "base/hash.h"
#include "change/trace.h"
#include "dossier/dossier.h"

namespace tracevic {
namespace {

using api::each;

constexpr std::array<const char*, evidence::kEdgeTypes> kEdgeNames{"control", "data", "line_map", "temporal_forward",
                                                                   "temporal_backward"};

Findings::Candidate to_candidate(const rank::RankedCommit& ranked) {
  const git::Commit& commit = *ranked.commit;
  const auto to_reason = [](const rank::Reason& it) {
    return Findings::Reason{it.kind, it.text, it.path, it.line, it.before, it.after};
  };
  Findings::Candidate candidate{commit.id.hex(), ranked.probability.value_or(0), commit.subject(), commit.date()};
  candidate.evidence = each(ranked.evidence, &rank::Reason::text);
  candidate.reasons = each(ranked.evidence, to_reason);
  return candidate;
}

Findings::Origin to_origin(const rank::Origin& origin) {
  const auto to_site = [](const rank::Origin::Site& it) {
    return Findings::Origin::Site{it.path, it.line, it.function};
  };
  return {dossier::to_commit(origin.commit), std::string(rank::Origin::kRoleNames[static_cast<size_t>(origin.role)]),
          each(origin.sites, to_site)};
}

}  // namespace

Findings api::to_findings(const rank::Ranking& ranking) {
  Findings found{each(ranking.commits, &to_candidate), each(ranking.selected, &git::ObjectId::hex),
                 each(ranking.declared, &git::ObjectId::hex), each(ranking.lines, &dossier::to_line), ranking.notes};
  found.fix = each(ranking.fix.commits(), &dossier::to_commit);
  found.none = ranking.none;
  found.origins = each(ranking.origins, &to_origin);
  for (Findings::Line& line : found.root_cause_lines) {
    const auto is_here = [&](const change::Frame& it) { return it.path == line.path && it.line + 1 == line.number; };
    if (std::ranges::any_of(ranking.fix.frames, is_here)) line.role = "frame";
  }
  return found;
}

report::Json api::ranking_settings(Analyzer::State& analyzer, const Query& query) {
  report::Json settings{{"method", query.ranking.method}, {"top", query.top}};
  if (const model::Model* model = analyzer.ranker(query.ranking).model())
    settings.update({{"kind", query.is_vulnerability ? "vulnerability" : "bug"}, {"model", model->identity()}});
  // A command may hold a key, so only its hash is written.
  if (const RankOptions& options = query.ranking; !options.reviewer.empty())
    settings["reviewer"] = {{"hash", fmt::format("{:016x}", hash_text(options.reviewer))},
                            {"below", options.review_below}};
  return settings;
}

std::vector<Subgraph> api::graph_of(const rank::Ranking& ranking) {
  if (!ranking.graph) return {};
  return each(ranking.lines, [&](const rank::RootCauseLine& line) {
    const evidence::Subgraph& seen = ranking.graph->sample.lines[line.subgraph];
    Subgraph shown;
    for (const evidence::Node& node : seen.nodes) {
      const auto& [commit, number, is_before] = ranking.graph->places[line.subgraph][shown.nodes.size()];
      shown.nodes.push_back({node.position, commit.hex(), number + 1, node.text, is_before, node.corresponds});
    }
    for (const auto& [from, to, type] : seen.edges) shown.edges.push_back({from, to, kEdgeNames[size_t(type)]});
    return shown;
  });
}

const rank::Ranking& Investigation::State::unreviewed() {
  const std::lock_guard lock(mutex);
  if (ranked) return *ranked;
  analyzer->progress("ranking", 0, 1);
  change::Fix traced = fix;
  std::vector<std::string> notes;
  if (!query.ranking.trace.empty())
    traced.frames = change::find_frames(*history, analyzer->session.parses(), fix, query.ranking.trace, notes);
  const rank::FindOptions options{query.is_vulnerability ? model::Kind::kVulnerability : model::Kind::kBug, query.top};
  ranked =
      analyzer->ranker(query.ranking).rank(analyzer->session, *history, traced, options, query.ranking.reported_at);
  ranked->notes.insert(ranked->notes.end(), notes.begin(), notes.end());
  analyzer->progress("ranking", 1, 1);
  return *ranked;
}

const Findings& Investigation::State::findings() {
  const std::lock_guard lock(mutex);
  if (found) return *found;
  unreviewed();
  if (query.ranking.reviewer.empty()) return found.emplace(api::to_findings(*ranked));
  Findings::Review review = api::review(*this);
  reviewed = ranked;
  if (review.status == "answered") reviewed->selected = {git::ObjectId::from_git(review.commit.id)};
  if (review.status == "failed") {
    if (query.ranking.review_must_succeed) throw Failure(review.reason);
    reviewed->notes.push_back(review.reason + "; the answer is the ranker's own");
  }
  found = api::to_findings(*reviewed);
  found->review = std::move(review);
  return *found;
}

const rank::Ranking& Investigation::State::ranking() {
  findings();
  return reviewed ? *reviewed : *ranked;
}

const Findings& Investigation::findings() const {
  return *state_->analyzer->guarded([&] { return &state_->findings(); });
}

std::string Investigation::findings_as(std::string_view format, bool colour) const {
  api::check_choice("format", format, {"text", "json", "html"});
  if (format == "html") return state_->analyzer->guarded([&] { return api::page_of(*state_); });
  return format == "json" ? report::to_document(report::to_json(findings())) : report::to_text(findings(), {colour});
}

std::vector<Subgraph> Investigation::graph() const {
  return state_->analyzer->guarded([&] { return api::graph_of(state_->unreviewed()); });
}

std::string Investigation::graph_as(std::string_view format) const {
  api::check_choice("format", format, {"json", "dot"});
  if (format == "json") return report::to_document(report::graph_to_json(findings(), graph()));
  for (const std::string& note : findings().notes) state_->analyzer->warn(note);
  return report::graph_to_dot(findings(), graph());
}

std::string Investigation::digest() const {
  return fmt::format("{:016x}", change::digest_of(state_->fix));
}

Findings Analyzer::find(const Query& query) const {
  return open(query).findings();
}

std::vector<std::string> v1::ranking_methods() {
  return {baselines::kMethodNames.begin(), baselines::kMethodNames.end()};
}

std::string v1::built_in_model() {
  return rank::load_model().identity();
}

}  // namespace tracevic
