// What a reviewer reads: the dossier, further excerpts, and the page.

#include "dossier/dossier.h"

#include "api/state.h"
#include "base/parallel.h"
#include "releases/remote.h"
#include "report/dossier.h"
#include "report/html.h"

namespace tracevic {
namespace {

constexpr size_t kPageBytes = 300'000;

}  // namespace

Dossier api::dossier_of(Investigation::State& open, const DossierOptions& options,
                        const std::vector<git::ObjectId>& first) {
  const rank::Ranking& ranking = open.unreviewed();
  open.analyzer->progress("dossier", 0, 1);
  Dossier made =
      dossier::assemble(*open.history, open.analyzer->session.parses(), ranking, open.flaw(), options, first);
  open.analyzer->progress("dossier", 1, 1);
  return made;
}

std::string api::answer(Analyzer::State& analyzer, history::History& history, const Lookup& lookup) {
  const dossier::Excerpt found = dossier::look_up(history, analyzer.session.parses(), lookup);
  return found.change ? report::to_markdown(*found.change) : report::to_markdown(*found.line);
}

std::string api::page_of(Investigation::State& open) {
  report::Page page{.findings = open.findings(), .graph = graph_of(open.ranking())};
  std::vector<git::ObjectId> listed = open.ranking().selected;
  for (const rank::RankedCommit& ranked : open.ranking().commits) {
    if (std::ranges::count(listed, ranked.commit->id) == 0) listed.push_back(ranked.commit->id);
  }
  page.dossier = dossier_of(open, {.candidates = listed.size(), .bytes = kPageBytes}, listed);
  page.impact = impact_of(open, {});
  std::vector<std::optional<Impact>> impacts(page.dossier.candidates.size());
  parallel_for(impacts.size(), [&](size_t i) { impacts[i] = impact_of(open, {{listed[i].hex()}}); });
  for (size_t i = 0; i < impacts.size(); ++i) page.impacts.emplace(listed[i].hex(), std::move(impacts[i].value()));
  page.repository_url = releases::public_url(open.history->repository());
  return report::to_html(page);
}

Dossier Investigation::dossier(const DossierOptions& options) const {
  return state_->analyzer->guarded([&] { return api::dossier_of(*state_, options); });
}

std::string Investigation::dossier_as(std::string_view format, const DossierOptions& options) const {
  api::check_choice("format", format, {"markdown", "json"});
  const Dossier made = dossier(options);
  return format == "json" ? report::to_document(report::to_json(made)) : report::to_markdown(made);
}

std::string v1::look_up(const Analyzer& analyzer, const std::filesystem::path& repository, const Lookup& lookup) {
  Analyzer::State& state = analyzer.state();
  return state.guarded([&] { return api::answer(state, *state.session.open(repository), lookup); });
}

}  // namespace tracevic
