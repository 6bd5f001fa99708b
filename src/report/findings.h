#pragma once

#include "report/json.h"
#include "report/text.h"

namespace tracevic::report {

/// What a maintainer reads: the verdict, the decisive line's chain, the runners-up and a trailer to paste.
std::string to_text(const Findings& findings, const Style& style);
/// The object that `find --format json` prints.
Json to_json(const Findings& findings);
/// An item of `root_cause_lines`.
Json to_json(const Findings::Line& line);
/// A commit's id, or null if it has none.
Json id_to_json(const std::string& id);

/// How sure the answer is, such as "Probably introduced by", or that there is none.
std::string_view verdict_phrase(const Findings& findings);
/// `Fixes: <12 hex> ("subject")`
std::string fixes_trailer(const std::string& id, const std::string& subject);
/// For a report that rests on the answer: who gave it and how sure that is, such as "from the ranker, 81%".
std::string answer_phrase(const Findings& findings);
/// The same for a record: members to add to an object.
Json answer_to_json(const Findings& findings);

/// For `graph`: the commits, and the subgraph of each line, best first. DOT has a cluster for each line and revision.
Json graph_to_json(const Findings& findings, const std::vector<Subgraph>& graph);
std::string graph_to_dot(const Findings& findings, const std::vector<Subgraph>& graph);
Json to_json(const Subgraph& subgraph);

}  // namespace tracevic::report
