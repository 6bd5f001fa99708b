#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tracevic::report {

using Json = nlohmann::ordered_json;

/// One line of ASCII, without its newline. Bytes that are not UTF-8 become U+FFFD.
std::string to_line(const Json& value);
/// The same, indented for people, with a final newline.
std::string to_document(const Json& value);

}  // namespace tracevic::report
