// The releases for programs.

#include "report/impact.h"

namespace tracevic::report {
namespace {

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
    if (!verdict.version.empty()) list.back()["version"] = verdict.version;
    if (verdict.probability) list.back()["probability"] = *verdict.probability;
  }
  return list;
}

Json to_json(const Impact& impact, const Impact::Line& line, const Impact::Range& range) {
  // Of several tags of one version, the first is the best name.
  size_t last = range.end - 1;
  while (last > range.begin && impact.tag_verdicts[last - 1].version == impact.tag_verdicts[last].version) --last;
  const bool has_end = !range.next.empty();
  Json entry{{"first_affected", impact.tag_verdicts[range.begin].name},
             {"last_affected", impact.tag_verdicts[last].name},
             {"first_fixed", has_end ? Json(impact.tag_verdicts[range.end].name) : Json()},
             {"versions",
              {{"first_affected", range.first},
               {"last_affected", range.last},
               {"first_fixed", has_end ? Json(range.next) : Json()}}},
             {"text", range_phrase(impact, line, range)}};
  if (range.probability) entry["probability"] = *range.probability;
  for (const Impact::Package& package : impact.modules[line.module].packages)
    entry["packages"].push_back({{"ecosystem", package.ecosystem}, {"name", package.name}});
  return entry;
}

Json to_json(const Impact::Doubt& doubt) {
  return {{"commit", doubt.commit.id},
          {"probability", doubt.probability},
          {"also_affected", doubt.also_affected},
          {"not_affected", doubt.not_affected}};
}

}  // namespace

Json to_json(const Impact& impact, bool explains) {
  Json details{{"introduced", impact.introduced},
               {"source", impact.source},
               {"ranges", Json::array()},
               {"unfixed_branches", impact.branches},
               {"unknown_branches", impact.unknown_branches},
               {"commits", Json::array()},
               {"in_doubt", Json::array()},
               {"notes", impact.release_notes}};
  for (const Impact::Line& line : impact.lines) {
    for (const Impact::Range& range : line.ranges) details["ranges"].push_back(to_json(impact, line, range));
  }
  for (const Impact::Event& event : impact.events) details["commits"].push_back(to_json(event));
  for (const Impact::Doubt& doubt : impact.doubts) details["in_doubt"].push_back(to_json(doubt));
  if (explains) details.update({{"tags", to_json(impact.tag_verdicts)}, {"branches", to_json(impact.branch_verdicts)}});
  return {{"affected", impact.tags}, {"unknown", impact.unknown}, {"releases", std::move(details)}};
}

}  // namespace tracevic::report
