// The releases of an open fix, and their public values.

#include "report/impact.h"

#include "api/state.h"
#include "dossier/dossier.h"
#include "releases/affected.h"
#include "releases/remote.h"

namespace tracevic {
namespace {

using api::each;
using dossier::to_commit;

Impact::Verdict to_verdict(const releases::Verdict& one) {
  return {one.name, std::string(releases::kStatusNames[static_cast<size_t>(one.status)]), one.reason, one.probability};
}

Impact to_impact(const releases::Releases& judged, Findings findings) {
  Impact impact{each(judged.introduced, [](const git::CommitPtr& commit) { return commit->id.hex(); }),
                releases::affected_names(judged.tags), releases::affected_names(judged.branches), findings.notes};
  impact.notes.insert(impact.notes.end(), judged.notes.begin(), judged.notes.end());
  impact.findings = std::move(findings);
  impact.causes = each(judged.introduced, &to_commit);
  impact.source = releases::kSourceNames[static_cast<size_t>(judged.source)];
  impact.tag_verdicts = each(judged.tags, &to_verdict);
  impact.branch_verdicts = each(judged.branches, &to_verdict);
  for (const auto& line : judged.lines) {
    impact.lines.push_back({{line.begin, line.end}, each(line.ranges, [](const auto& it) {
                              return Impact::Range{it.begin, it.end};
                            })});
  }
  for (const auto& turn : judged.turns) {
    const std::string basis(releases::kBasisNames[static_cast<size_t>(turn.basis)]);
    impact.events.push_back({to_commit(turn.commit), turn.of_fix, turn.adds, basis, releases::describe(turn)});
  }
  for (const auto& it : judged.spans)
    impact.spans.push_back({it.introduced.hex(), each(it.fixed, &git::ObjectId::hex)});
  for (const auto& doubt : judged.doubts)
    impact.doubts.push_back({to_commit(doubt.commit), doubt.probability, doubt.also_affected, doubt.not_affected});
  impact.files = judged.files;
  impact.release_notes = judged.notes;
  return impact;
}

/// The repository's address for a record, free of credentials.
std::string address_of(const Investigation::State& open, const std::string& given) {
  std::string url = given.empty() ? releases::public_url(open.history->repository()) : releases::public_url(given);
  if (!url.empty()) return url;
  if (!given.empty()) {
    throw InvalidRequest("--url is not the address of a remote repository",
                         "give one such as https://example.org/project.git");
  }
  open.analyzer->warn("no remote gives this repository's address, so the record has a placeholder; name it with --url");
  return "https://example.invalid/unknown/unknown";
}

}  // namespace

std::optional<Impact> api::impact_of(Investigation::State& open, const ImpactOptions& options) {
  open.analyzer->progress("releases", 0, 1);
  const std::vector<git::ObjectId> given = resolve_all(open.history->repository(), options.introduced);
  bool needs_ranker = false;
  const auto rank = [&]() -> const rank::Ranking& {
    needs_ranker = true;
    return open.ranking();
  };
  const std::optional<releases::Releases> judged =
      releases::find_releases(*open.history, {open.fix, open.flaw(), given, rank});
  open.analyzer->progress("releases", 1, 1);
  if (!judged) return std::nullopt;
  return to_impact(
      *judged, needs_ranker ? open.findings() : to_findings(rank::start_ranking(open.history->repository(), open.fix)));
}

Impact Investigation::impact(const ImpactOptions& options) const {
  if (auto found = state_->analyzer->guarded([&] { return api::impact_of(*state_, options); }))
    return std::move(*found);
  const std::vector<std::string>& notes = findings().notes;
  throw Failure("no inducing commit can be named" + (notes.empty() ? "" : ": " + notes.front()),
                "give one with --introduced");
}

std::string Investigation::impact_as(std::string_view format, const ImpactOptions& options) const {
  api::check_choice("format", format, {"text", "json", "osv", "cve"});
  const Impact found = impact(options);
  if (format == "text") return report::to_text(found, options.explains, {options.colour});
  if (format == "json") {
    report::Json result = report::to_json(found.findings);
    result.update(report::to_json(found, options.explains));
    return report::to_document(result);
  }
  const std::string url = state_->analyzer->guarded([&] { return address_of(*state_, options.url); });
  return report::to_document(format == "osv" ? report::to_osv(found, options.id, url) : report::to_cve(found, url));
}

Impact Analyzer::affected(const Query& query, const std::vector<std::string>& introduced) const {
  return open(query).impact({introduced});
}

}  // namespace tracevic
