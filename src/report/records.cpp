#include "report/records.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <ranges>

#include "base/address.h"
#include "report/impact.h"

namespace tracevic::report {
namespace {

constexpr size_t kSummaryWidth = 120;
// These have the shape that the schema asks for, and name nothing.
constexpr const char* kNoCveId = "CVE-0000-0000";
constexpr const char* kNoOrganization = "00000000-0000-4000-8000-000000000000";

bool is_at_risk(const Impact::Range& run) {
  return run.status == "affected" || run.status == "unknown";
}

bool has_unknown(const Impact& impact) {
  return !impact.unknown.empty() || !impact.unknown_spans.empty();
}

bool rests_on_a_guess(const Impact& impact) {
  const Findings& findings = impact.findings;
  return impact.source == "ranker" &&
         (findings.ranking.empty() || findings.ranking.front().probability < Findings::kGuess);
}

/// If the first tag is affected, so may be releases from before there were tags.
std::string start_of(const Impact::Module& module, const Impact::Range& run) {
  return &run == module.runs.data() ? "0" : run.first;
}

std::string cve_id(const ImpactOptions& options) {
  if (options.id.starts_with("CVE-")) return options.id;
  const auto is_cve = [](const std::string& id) { return id.starts_with("CVE-"); };
  return std::ranges::count_if(options.aliases, is_cve) == 1 ? *std::ranges::find_if(options.aliases, is_cve) : "";
}

Json provenance(std::string_view format, const Impact& impact, const ImpactOptions& options) {
  Json all = to_json(impact, false);
  Json details = std::move(all["releases"]);
  details.update({{"affected", impact.tags}, {"unknown", impact.unknown}, {"notes", impact.notes}});
  details.update(answer_to_json(impact.findings));
  details["gaps"] = gaps_in(format, impact, options);
  return details;
}

/// The user's words, then the doubts, since most readers never see tracevic's own member.
std::string description_of(const Impact& impact, std::string text) {
  const auto add = [&](const std::string& sentence) { text.append(text.empty() ? "" : "\n\n").append(sentence); };
  if (impact.source == "ranker")
    add(fmt::format("Where the flaw begins is an estimate ({}), so other versions may be affected.",
                    source_phrase(impact)));
  if (!impact.unknown.empty())
    add("It could not be decided whether these are affected: " + unknown_phrase(impact) + ".");
  return text;
}

struct Reference {
  std::string url;
  const char* osv_type;
  const char* cve_tag;
};

/// Commits get links only on the sites whose links are known.
std::vector<Reference> references_of(const Impact& impact, const ImpactOptions& options) {
  std::vector<Reference> references;
  const auto add = [&](const std::string& url, const char* type, const char* tag) {
    if (std::ranges::count(references, url, &Reference::url) == 0) references.push_back({url, type, tag});
  };
  const auto is_site = [&](const char* site) { return options.url.starts_with(site); };
  const bool has_links =
      std::ranges::any_of(std::array{"https://github.com/", "https://gitlab.", "https://codeberg.org/"}, is_site);
  for (const Commit& part : impact.findings.fix) {
    if (has_links && !part.id.empty())
      add(fmt::format("{}/commit/{}", repository_page(options.url), part.id), "FIX", "patch");
  }
  for (const std::string& url : options.references) add(url, "WEB", nullptr);
  add(std::string(has_links ? repository_page(options.url) : options.url), "PACKAGE", "product");
  return references;
}

std::string timestamp(const std::optional<int64_t>& fixed) {
  // With microseconds, so that a record that is written twice in one second is later the second time.
  const auto now =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}{}Z", fmt::gmtime(std::time_t(fixed.value_or(now.count() / 1'000'000))),
                     fixed ? "" : fmt::format(".{:06}", now.count() % 1'000'000));
}

Json osv_git_ranges(const Impact& impact, const std::string& url) {
  Json ranges = Json::array();
  for (const auto* spans : {&impact.record_spans, &impact.first_parent_spans}) {
    for (const Impact::Span& span : *spans) {
      Json events = Json::array({{{"introduced", span.introduced}}});
      for (const std::string& fixed : span.fixed) events.push_back({{"fixed", fixed}});
      if (!span.last_affected.empty()) events.push_back({{"last_affected", span.last_affected}});
      if (!span.limit.empty()) events.push_back({{"limit", span.limit}});
      ranges.push_back({{"type", "GIT"}, {"repo", url}, {"events", std::move(events)}});
    }
  }
  return ranges;
}

/// OSV has no word for "unknown", and what is outside its ranges counts as safe. So an undecided version is inside.
Json osv_entry(const Impact& impact, const Impact::Module& module, const Impact::Package* package,
               const std::string& url) {
  Json events = Json::array();
  Json versions = Json::array();
  for (const Impact::Range& run : module.runs) {
    if (!is_at_risk(run)) continue;
    if (events.empty() || events.back().contains("fixed")) events.push_back({{"introduced", start_of(module, run)}});
    if (!run.next.empty()) events.push_back({{"fixed", run.next}});
    for (size_t tag = run.begin; tag < run.end; ++tag) {
      const Impact::Verdict& verdict = impact.tag_verdicts[tag];
      const std::string& name = package != nullptr ? verdict.version : verdict.name;
      if (verdict.status == "affected" && (versions.empty() || versions.back() != name)) versions.push_back(name);
    }
  }
  Json entry;
  if (package != nullptr) entry["package"] = {{"ecosystem", package->ecosystem}, {"name", package->name}};
  entry["ranges"] = osv_git_ranges(impact, url);
  if (!events.empty() && (package != nullptr || module.version_type == "semver"))
    entry["ranges"].push_back(
        {{"type", module.version_type == "semver" ? "SEMVER" : "ECOSYSTEM"}, {"events", std::move(events)}});
  entry["versions"] = std::move(versions);
  return entry;
}

/// "lessThan" would take only the ancestors of one fix, and miss the branches that fork before it. The first entry that
/// matches wins, so later spans come first, and within one the last change that applies.
Json cve_git_versions(const Impact& impact) {
  Json versions = Json::array();
  for (const Impact::Span& span : std::views::reverse(impact.record_spans)) {
    const bool is_unknown = rests_on_a_guess(impact) ||
                            std::ranges::count(impact.unknown_spans, span.introduced, &Impact::Span::introduced) > 0;
    Json& entry = versions.emplace_back(Json{{"version", span.introduced},
                                             {"versionType", "git"},
                                             {"lessThan", "*"},
                                             {"status", is_unknown ? "unknown" : "affected"}});
    for (const Impact::Span& undecided : impact.unknown_spans) {
      if (!is_unknown) entry["changes"].push_back({{"at", undecided.introduced}, {"status", "unknown"}});
    }
    for (const std::string& fixed : span.fixed) entry["changes"].push_back({{"at", fixed}, {"status", "unaffected"}});
  }
  return versions;
}

/// Where the default is "unknown", the fixed versions have to be listed as well.
Json cve_versions(const Impact::Module& module, bool lists_fixed) {
  Json versions = Json::array();
  for (const Impact::Range& run : module.runs) {
    if (!is_at_risk(run) && !(lists_fixed && run.status == "fixed")) continue;
    Json& entry = versions.emplace_back(
        Json{{"version", is_at_risk(run) ? start_of(module, run) : run.first}, {"versionType", module.version_type}});
    if (&run == &module.runs.back()) {
      entry["lessThan"] = "*";
    } else if (const Impact::Range& after = (&run)[1]; run.status == "affected" && after.status == "unknown") {
      entry["lessThanOrEqual"] = run.last;
    } else {
      entry["lessThan"] = after.first;
    }
    entry["status"] = is_at_risk(run) ? run.status : "unaffected";
  }
  return versions;
}

/// Calls `write` for each package of each module that has the flaw, or once for a module that has no package.
template <class Write>
void for_each_package(const Impact& impact, const Write& write) {
  const auto has_flaw = [](const Impact::Module& module) { return std::ranges::any_of(module.runs, is_at_risk); };
  const bool is_released = std::ranges::any_of(impact.modules, has_flaw);
  for (const Impact::Module& module : impact.modules) {
    if (is_released ? !has_flaw(module) : &module != &impact.modules.back()) continue;
    if (module.packages.empty()) write(module, nullptr);
    for (const Impact::Package& package : module.packages) write(module, &package);
  }
}

Json cve_products(std::string_view format, const Impact& impact, const ImpactOptions& options) {
  const std::filesystem::path page(repository_page(options.url));
  const auto name = [](const std::string& given, const std::filesystem::path& path) {
    return !given.empty() ? given : path.has_filename() ? path.filename().string() : "n/a";
  };
  const bool is_sure = impact.source != "ranker" && impact.notes.empty() && !has_unknown(impact);
  Json common{{"vendor", name(options.vendor, page.parent_path())},
              {"product", name(options.product, page)},
              {"repo", options.url},
              {"defaultStatus", is_sure ? "unaffected" : "unknown"}};
  if (!impact.files.empty()) common["programFiles"] = impact.files;
  Json products = Json::array({common});
  if (!impact.record_spans.empty()) products[0]["versions"] = cve_git_versions(impact);
  products[0]["x_tracevic"] = provenance(format, impact, options);
  for_each_package(impact, [&](const Impact::Module& module, const Impact::Package* package) {
    Json& product = products.emplace_back(common);
    if (package != nullptr) product["packageName"] = package->name;
    if (Json versions = cve_versions(module, !is_sure); !versions.empty()) product["versions"] = std::move(versions);
  });
  return products;
}

}  // namespace

std::vector<std::string> gaps_in(std::string_view format, const Impact& impact, const ImpactOptions& options) {
  std::vector<std::string> gaps;
  const auto check = [&](bool is_gap, const char* text) {
    if (is_gap) gaps.emplace_back(text);
  };
  const bool is_whole_cve = format == "cve-record";
  check(options.url == ImpactOptions::kNoAddress,
        "no remote gives the repository's address, so it is a placeholder; name it with --url");
  check(format == "osv" && options.id.empty(), "the id is a local one; give the advisory's with --id");
  check(is_whole_cve && cve_id(options).empty(), "the CVE id is a placeholder; give it with --id");
  check(is_whole_cve && options.organization.empty(), "the CNA's UUID is a placeholder; give it with --org");
  check(format != "cve" && options.description.empty(), "the flaw is not described; do that with --description");
  check(std::ranges::count(impact.findings.fix, "", &Commit::id) > 0,
        "the fix is no commit yet, so no git range ends at it; run again with --update once it is");
  check(std::ranges::any_of(impact.modules,
                            [](const auto& it) { return !it.runs.empty() && is_at_risk(it.runs.back()); }),
        "the newest release is not known to have the fix; name the one that will with --fixed-in");
  return gaps;
}

Json to_osv(const Impact& impact, const ImpactOptions& options) {
  const Commit& fix = impact.findings.fix.front();
  const std::string local_id = fix.id.empty() ? "from-" + short_id(impact.introduced.front()) : short_id(fix.id);
  Json record{{"schema_version", "1.7.0"},
              {"id", options.id.empty() ? "x_TRACEVIC-" + local_id : options.id},
              {"modified", timestamp(options.modified)}};
  for (const std::string& alias : options.aliases) {
    if (alias != options.id && std::ranges::count(record["aliases"], Json(alias)) == 0)
      record["aliases"].push_back(alias);
  }
  if (const std::string& summary = options.summary.empty() ? fix.subject : options.summary; !summary.empty())
    record["summary"] = printable(summary, kSummaryWidth);
  if (const std::string details = description_of(impact, options.description); !details.empty())
    record["details"] = details;
  for_each_package(impact, [&](const Impact::Module& module, const Impact::Package* package) {
    record["affected"].push_back(osv_entry(impact, module, package, options.url));
  });
  for (const Reference& reference : references_of(impact, options))
    record["references"].push_back({{"type", reference.osv_type}, {"url", reference.url}});
  record["database_specific"] = {{"tracevic", provenance("osv", impact, options)}};
  return record;
}

Json to_cve(const Impact& impact, const ImpactOptions& options) {
  return cve_products("cve", impact, options);
}

Json to_cve_record(const Impact& impact, const ImpactOptions& options) {
  const std::string organization = options.organization.empty() ? kNoOrganization : options.organization;
  Json container{{"providerMetadata", {{"orgId", organization}}}};
  if (const std::string& title = options.summary.empty() ? impact.findings.fix.front().subject : options.summary;
      !title.empty())
    container["title"] = printable(title, kSummaryWidth);
  const std::string words = options.description.empty() ? "TODO: describe the vulnerability." : options.description;
  container["descriptions"] = Json::array({{{"lang", "en"}, {"value", description_of(impact, words)}}});
  container["affected"] = cve_products("cve-record", impact, options);
  for (const Reference& reference : references_of(impact, options)) {
    Json& entry = container["references"].emplace_back(Json{{"url", reference.url}});
    if (reference.cve_tag != nullptr) entry["tags"] = Json::array({reference.cve_tag});
  }
  const std::string id = cve_id(options);
  return {
      {"dataType", "CVE_RECORD"},
      {"dataVersion", "5.1"},
      {"cveMetadata", {{"cveId", id.empty() ? kNoCveId : id}, {"assignerOrgId", organization}, {"state", "PUBLISHED"}}},
      {"containers", {{"cna", std::move(container)}}}};
}

}  // namespace tracevic::report
