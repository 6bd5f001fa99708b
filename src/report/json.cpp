#include "report/json.h"

namespace tracevic::report {
namespace {

Json to_json(const rank::RankedCommit& ranked) {
  Json entry{{"commit", ranked.commit->id.hex()}};
  if (ranked.probability) entry["probability"] = *ranked.probability;
  entry["subject"] = ranked.commit->subject();
  entry["date"] = ranked.commit->date();
  Json& evidence = entry["evidence"] = Json::array();
  for (const rank::Reason& reason : ranked.evidence) {
    Json& item = evidence.emplace_back(Json{{"kind", reason.kind}, {"text", reason.text}});
    if (!reason.path.empty()) item.update({{"path", reason.path}, {"line", reason.line}});
  }
  return entry;
}

}  // namespace

Json to_json(const rank::RootCauseLine& line) {
  Json entry{{"path", line.path},
             {"line", line.line},
             {"text", line.text},
             {"score", line.score},
             {"role", evidence::kRoleNames[static_cast<size_t>(line.role)]}};
  Json& chain = entry["chain"] = Json::array();
  for (const rank::TimelineStep& step : line.timeline)
    chain.push_back({{"commit", step.commit->id.hex()}, {"step", name_of(step.kind)}});
  return entry;
}

std::string to_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string to_document(const Json& value) {
  return value.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json ids_to_json(const std::vector<git::ObjectId>& ids) {
  Json list = Json::array();
  for (const git::ObjectId& id : ids) list.push_back(id.hex());
  return list;
}

Json to_json(const rank::Ranking& ranking) {
  Json result{{"fix", ranking.fix.first().id.hex()}};
  if (ranking.fix.parts.size() > 1) {
    for (const change::Part& part : ranking.fix.parts) result["fix_parts"].push_back(part.commit->id.hex());
  }
  Json& commits = result["ranking"] = Json::array();
  for (const rank::RankedCommit& ranked : ranking.commits) commits.push_back(to_json(ranked));
  if (ranking.none) result["none_of_these"] = *ranking.none;
  result["selected"] = ids_to_json(ranking.selected);
  result["declared"] = ids_to_json(ranking.declared);
  Json& lines = result["root_cause_lines"] = Json::array();
  for (const rank::RootCauseLine& line : ranking.lines) lines.push_back(to_json(line));
  result["notes"] = ranking.notes;
  return result;
}

}  // namespace tracevic::report
