// The releases of an open fix, and their public values.

#include "report/impact.h"

#include <fmt/core.h>

#include "api/state.h"
#include "base/error.h"
#include "dossier/dossier.h"
#include "releases/affected.h"
#include "releases/manifest.h"
#include "releases/remote.h"

namespace tracevic {
namespace {

using api::each;
using dossier::to_commit;

std::string status_name(releases::Status status) {
  return std::string(releases::kStatusNames[static_cast<size_t>(status)]);
}

Impact::Verdict to_verdict(const releases::Verdict& one) {
  return {one.name, status_name(one.status), one.reason, one.probability, one.version};
}

Impact::Range to_range(const releases::Range& it) {
  return {it.begin, it.end, status_name(it.status), it.first, it.last, it.next, it.probability};
}

Impact::Span to_span(const releases::Span& it) {
  return {it.introduced.hex(), each(it.fixed, &git::ObjectId::hex), it.last_affected.hex(), it.limit.hex()};
}

std::vector<std::string> unknown_names(const std::vector<releases::Verdict>& verdicts) {
  std::vector<std::string> names;
  for (const releases::Verdict& verdict : verdicts) {
    if (verdict.status == releases::Status::kUnknown) names.push_back(verdict.name);
  }
  return names;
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
  impact.unknown = unknown_names(judged.tags);
  impact.unknown_branches = unknown_names(judged.branches);
  impact.lines = each(judged.lines, [](const releases::ReleaseLine& it) {
    return Impact::Line{it.begin, it.end, it.module, each(it.ranges, &to_range), each(it.unknown, &to_range)};
  });
  impact.modules = each(judged.modules, [](const releases::Module& it) {
    const auto to_package = [](const releases::Package& package) {
      return Impact::Package{package.ecosystem, package.name};
    };
    return Impact::Module{each(it.packages, to_package), it.version_type, each(it.runs, &to_range)};
  });
  for (const auto& turn : judged.turns) {
    const std::string basis(releases::kBasisNames[static_cast<size_t>(turn.basis)]);
    impact.events.push_back({to_commit(turn.commit), turn.of_fix, turn.adds, basis, releases::describe(turn)});
  }
  impact.spans = each(judged.spans, &to_span);
  impact.unknown_spans = each(judged.unknown_spans, &to_span);
  impact.record_spans = each(judged.record_spans, &to_span);
  impact.first_parent_spans = each(judged.first_parent_spans, &to_span);
  for (const auto& doubt : judged.doubts)
    impact.doubts.push_back({to_commit(doubt.commit), doubt.probability, doubt.also_affected, doubt.not_affected});
  impact.files = judged.files;
  impact.release_notes = judged.notes;
  return impact;
}

releases::RefChoice choice_of(const git::Repository& repository, const ImpactOptions& options) {
  releases::RefChoice choice{
      options.tags, options.fixed_in, releases::parse_package(options.package), {}, options.branches};
  if (!options.package.empty() && !choice.package) {
    throw Misuse(fmt::format("--package takes an ecosystem of OSV and a name, not '{}'", options.package),
                 "write it as npm:ws, PyPI:jinja2 or Maven:org.example:reader");
  }
  if (options.is_for_record) choice.published_at = options.url.empty() ? releases::public_url(repository) : options.url;
  return choice;
}

}  // namespace

std::optional<Impact> api::impact_of(Investigation::State& open, const ImpactOptions& options) {
  open.analyzer->progress("releases", 0, 1);
  const std::vector<git::ObjectId> given = resolve_all(open.history->repository(), options.introduced);
  const releases::RefChoice choice = choice_of(open.history->repository(), options);
  bool needs_ranker = false;
  const auto rank = [&]() -> const rank::Ranking& {
    needs_ranker = true;
    return open.ranking();
  };
  const std::optional<releases::Releases> judged =
      releases::find_releases(*open.history, {open.fix, open.flaw(), given, rank, choice});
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
  api::check_choice("format", format, {"text", "json", "osv", "cve", "cve-record"});
  if (format != "text" && format != "json") return api::record_as(*this, *state_, format, options);
  const Impact found = impact(options);
  if (format == "text") return report::to_text(found, options.explains, {options.colour});
  report::Json result = report::to_json(found.findings);
  result.update(report::to_json(found, options.explains));
  return report::to_document(result);
}

Impact Analyzer::affected(const Query& query, const std::vector<std::string>& introduced) const {
  return open(query).impact({introduced});
}

}  // namespace tracevic
