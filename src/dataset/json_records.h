#pragma once

#include <functional>
#include <string_view>

#include "dataset/record.h"

namespace tracevic {

/// The object on one line.
Record parse_json_line(std::string_view line, size_t number);

/// Hands over each object of a JSON array, or each line of JSON lines that is not blank. Broken syntax spoils one
/// line, but in an array it is thrown as an Error.
void read_json_records(std::string_view text, const std::function<void(Record)>& receive);

}  // namespace tracevic
