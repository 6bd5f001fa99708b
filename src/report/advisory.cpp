#include "report/advisory.h"

#include <fmt/chrono.h>

#include <ranges>

#include "git/path.h"
#include "report/printable.h"
#include "report/releases_json.h"

namespace tracevic::report {
namespace {

constexpr size_t kSummaryWidth = 120;

/// How sure the record is. Runners-up stay out of the ranges, where each would only widen them.
Json provenance(const rank::Ranking& ranking, const releases::Releases& releases) {
  Json details = to_json(releases, Reasons::kOmitted)["releases"];
  details.erase("ranges");
  for (const rank::RankedCommit& ranked : ranking.commits) {
    if (ranked.probability)
      details["candidates"].push_back({{"commit", ranked.commit->id.hex()}, {"probability", *ranked.probability}});
  }
  return {{"tracevic", std::move(details)}};
}

}  // namespace

Json to_osv(const rank::Ranking& ranking, const releases::Releases& releases, const Advisory& advisory) {
  Json ranges = Json::array();
  for (const releases::Span& span : releases.spans) {
    Json events = Json::array({{{"introduced", span.introduced.hex()}}});
    for (const git::ObjectId& fixed : span.fixed) events.push_back({{"fixed", fixed.hex()}});
    ranges.push_back({{"type", "GIT"}, {"repo", advisory.url}, {"events", std::move(events)}});
  }
  // The newest commit that the record rests on dates it, so that the same repository always gives the same record.
  std::time_t modified = 0;
  for (const releases::Turn& turn : releases.turns)
    modified = std::max<std::time_t>(modified, turn.commit->commit_time);
  const git::Commit& fix = ranking.fix.first();
  return {{"schema_version", "1.7.0"},
          {"id", advisory.id.empty() ? "x_TRACEVIC-" + fix.id.short_hex() : advisory.id},
          {"modified", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(modified))},
          {"summary", printable(fix.subject(), kSummaryWidth)},
          {"affected",
           Json::array({{{"ranges", std::move(ranges)}, {"versions", releases::affected_names(releases.tags)}}})},
          {"database_specific", provenance(ranking, releases)}};
}

Json to_cve(const releases::Releases& releases, const Advisory& advisory) {
  std::string_view path = advisory.url;
  for (const std::string_view ending : {"/", ".git", "/"}) {
    if (path.ends_with(ending)) path.remove_suffix(ending.size());
  }
  const auto name = [](std::string_view text) { return text.empty() ? "n/a" : std::string(text); };
  Json product{{"vendor", name(git::name_of(git::folder_of(path)))},
               {"product", name(git::name_of(path))},
               {"repo", advisory.url},
               {"defaultStatus", "unaffected"}};
  if (!releases.files.empty()) product["programFiles"] = releases.files;

  // "lessThan" would take only the ancestors of one fix, and miss the branches that fork before it. The first entry
  // that matches wins, so later spans come first.
  for (const releases::Span& span : std::views::reverse(releases.spans)) {
    Json entry{{"version", span.introduced.hex()}, {"versionType", "git"}, {"lessThan", "*"}, {"status", "affected"}};
    for (const git::ObjectId& fixed : span.fixed)
      entry["changes"].push_back({{"at", fixed.hex()}, {"status", "unaffected"}});
    product["versions"].push_back(std::move(entry));
  }
  return Json::array({std::move(product)});
}

}  // namespace tracevic::report
