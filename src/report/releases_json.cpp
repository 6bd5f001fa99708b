#include "report/releases_json.h"

namespace tracevic::report {
namespace {

Json to_json(const releases::Turn& turn) {
  return {{"commit", turn.commit->id.hex()},
          {"change", turn.of_fix ? "fix" : "flaw"},
          {"effect", turn.adds ? "adds" : "removes"},
          {"basis", releases::kBasisNames[static_cast<size_t>(turn.basis)]}};
}

Json to_json(const std::vector<releases::Verdict>& verdicts) {
  Json list = Json::array();
  for (const releases::Verdict& verdict : verdicts) {
    list.push_back({{"name", verdict.name},
                    {"status", releases::kStatusNames[static_cast<size_t>(verdict.status)]},
                    {"reason", verdict.reason}});
  }
  return list;
}

Json ranges_to_json(const releases::Releases& releases) {
  Json list = Json::array();
  for (const releases::ReleaseLine& line : releases.lines) {
    for (const releases::ReleaseLine::Range& range : line.ranges) {
      list.push_back({{"first_affected", releases.tags[range.begin].name},
                      {"last_affected", releases.tags[range.end - 1].name},
                      {"first_fixed", range.end < line.end ? Json(releases.tags[range.end].name) : Json()}});
    }
  }
  return list;
}

}  // namespace

Json to_json(const releases::Doubt& doubt) {
  return {{"commit", doubt.commit->id.hex()},
          {"probability", doubt.probability},
          {"also_affected", doubt.also_affected},
          {"not_affected", doubt.not_affected}};
}

Json to_json(const releases::Releases& releases, Reasons reasons) {
  Json details{{"introduced", Json::array()},
               {"source", releases::kSourceNames[static_cast<size_t>(releases.source)]},
               {"ranges", ranges_to_json(releases)},
               {"unfixed_branches", releases::affected_names(releases.branches)},
               {"commits", Json::array()},
               {"in_doubt", Json::array()},
               {"notes", releases.notes}};
  for (const git::CommitPtr& commit : releases.introduced) details["introduced"].push_back(commit->id.hex());
  for (const releases::Turn& turn : releases.turns) details["commits"].push_back(to_json(turn));
  for (const releases::Doubt& doubt : releases.doubts) details["in_doubt"].push_back(to_json(doubt));
  if (reasons == Reasons::kListed)
    details.update({{"tags", to_json(releases.tags)}, {"branches", to_json(releases.branches)}});
  return {{"affected", releases::affected_names(releases.tags)}, {"releases", std::move(details)}};
}

}  // namespace tracevic::report
