#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "rank/ranking.h"

namespace tracevic::report {

using Json = nlohmann::ordered_json;

/// One line of ASCII, without its newline. Bytes that are not UTF-8 become U+FFFD.
std::string to_line(const Json& value);
/// The same, indented for people, with a final newline.
std::string to_document(const Json& value);

Json ids_to_json(const std::vector<git::ObjectId>& ids);

/// An item of `root_cause_lines`.
Json to_json(const rank::RootCauseLine& line);

/// The object that `find --format json` prints.
Json to_json(const rank::Ranking& ranking);

}  // namespace tracevic::report
