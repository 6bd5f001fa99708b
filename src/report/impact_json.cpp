// The releases for programs: tracevic's own JSON, and OSV and CVE records.

#include <fmt/chrono.h>

#include <filesystem>
#include <ranges>

#include "report/impact.h"

namespace tracevic::report {
namespace {

constexpr size_t kSummaryWidth = 120;

Json to_json(const Impact::Event& event) {
  return {{"commit", event.commit.id},
          {"change", event.of_fix ? "fix" : "flaw"},
          {"effect", event.adds ? "adds" : "removes"},
          {"basis", event.basis}};
}

Json to_json(const std::vector<Impact::Verdict>& verdicts) {
  Json list = Json::array();
  for (const Impact::Verdict& verdict : verdicts) {
    list.push_back({{"name", verdict.name}, {"status", verdict.status}, {"reason", verdict.reason}});
    if (verdict.probability) list.back()["probability"] = *verdict.probability;
  }
  return list;
}

Json ranges_to_json(const Impact& impact) {
  Json list = Json::array();
  for (const Impact::Line& line : impact.lines) {
    for (const Impact::Range& range : line.ranges) {
      list.push_back({{"first_affected", impact.tag_verdicts[range.begin].name},
                      {"last_affected", impact.tag_verdicts[range.end - 1].name},
                      {"first_fixed", range.end < line.end ? Json(impact.tag_verdicts[range.end].name) : Json()}});
    }
  }
  return list;
}

Json to_json(const Impact::Doubt& doubt) {
  return {{"commit", doubt.commit.id},
          {"probability", doubt.probability},
          {"also_affected", doubt.also_affected},
          {"not_affected", doubt.not_affected}};
}

}  // namespace

Json to_json(const Impact& impact, bool explains) {
  Json details{{"introduced", impact.introduced},     {"source", impact.source},  {"ranges", ranges_to_json(impact)},
               {"unfixed_branches", impact.branches}, {"commits", Json::array()}, {"in_doubt", Json::array()},
               {"notes", impact.release_notes}};
  for (const Impact::Event& event : impact.events) details["commits"].push_back(to_json(event));
  for (const Impact::Doubt& doubt : impact.doubts) details["in_doubt"].push_back(to_json(doubt));
  if (explains) details.update({{"tags", to_json(impact.tag_verdicts)}, {"branches", to_json(impact.branch_verdicts)}});
  return {{"affected", impact.tags}, {"releases", std::move(details)}};
}

Json to_osv(const Impact& impact, const std::string& id, const std::string& url) {
  Json ranges = Json::array();
  for (const Impact::Span& span : impact.spans) {
    Json events = Json::array({{{"introduced", span.introduced}}});
    for (const std::string& fixed : span.fixed) events.push_back({{"fixed", fixed}});
    ranges.push_back({{"type", "GIT"}, {"repo", url}, {"events", std::move(events)}});
  }
  // The newest commit that the record rests on dates it, so that the same repository always gives the same record.
  std::time_t modified = 0;
  for (const Impact::Event& event : impact.events) modified = std::max<std::time_t>(modified, event.commit.time);
  // How sure the record is. Runners-up stay out of the ranges, where each would only widen them.
  Json details = to_json(impact, false)["releases"];
  details.erase("ranges");
  details.update(answer_to_json(impact.findings));
  const Commit& fix = impact.findings.fix.front();
  return {{"schema_version", "1.7.0"},
          {"id", id.empty() ? "x_TRACEVIC-" + short_id(fix.id) : id},
          {"modified", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(modified))},
          {"summary", printable(fix.subject, kSummaryWidth)},
          {"affected", Json::array({{{"ranges", std::move(ranges)}, {"versions", impact.tags}}})},
          {"database_specific", {{"tracevic", std::move(details)}}}};
}

Json to_cve(const Impact& impact, const std::string& url) {
  std::string_view path = url;
  for (const std::string_view ending : {"/", ".git", "/"}) {
    if (path.ends_with(ending)) path.remove_suffix(ending.size());
  }
  const auto name = [](const std::filesystem::path& of) { return of.has_filename() ? of.filename().string() : "n/a"; };
  Json product{{"vendor", name(path.substr(0, path.rfind('/')))},
               {"product", name(path)},
               {"repo", url},
               {"defaultStatus", "unaffected"}};
  if (!impact.files.empty()) product["programFiles"] = impact.files;

  // "lessThan" would take only the ancestors of one fix, and miss the branches that fork before it. The first entry
  // that matches wins, so later spans come first.
  for (const Impact::Span& span : std::views::reverse(impact.spans)) {
    Json entry{{"version", span.introduced}, {"versionType", "git"}, {"lessThan", "*"}, {"status", "affected"}};
    for (const std::string& fixed : span.fixed) entry["changes"].push_back({{"at", fixed}, {"status", "unaffected"}});
    product["versions"].push_back(std::move(entry));
  }
  return Json::array({std::move(product)});
}

}  // namespace tracevic::report
