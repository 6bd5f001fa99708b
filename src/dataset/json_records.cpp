#include "dataset/json_records.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace tracevic {
namespace {

using Fields = Record::Fields;

// Copying or printing a value takes stack for each level.
constexpr int kDeepestNesting = 64;

/// The library's message, without its code or its quotation of the input.
std::string reason_of(const Fields::exception& error) {
  std::string_view reason = error.what();
  take_until(reason, ' ');
  return std::string(reason.substr(0, reason.find("; last read")));
}

Fields parse(std::string_view text) {
  try {
    return Fields::parse(text, [](int depth, Fields::parse_event_t, Fields&) {
      if (depth > kDeepestNesting) throw Error(fmt::format("values are nested over {} deep", kDeepestNesting));
      return true;
    });
  } catch (const Fields::exception& error) {
    throw Error(reason_of(error));
  }
}

Record make_record(std::string place, Fields value) {
  if (!value.is_object()) return {.place = std::move(place), .error = "it is not a JSON object"};
  return {std::move(place), std::move(value)};
}

}  // namespace

Record parse_json_line(std::string_view line, size_t number) {
  const std::string place = fmt::format("line {}", number);
  try {
    return make_record(place, parse(line));
  } catch (const Error& error) {
    std::string reason = error.what();
    constexpr std::string_view kOnlyLine = "line 1, ";
    if (const size_t at = reason.find(kOnlyLine); at != std::string::npos) reason.erase(at, kOnlyLine.size());
    return {.place = place, .error = "it is not valid JSON: " + reason};
  }
}

void read_json_records(std::string_view text, const std::function<void(Record)>& receive) {
  size_t number = 0;
  if (trim(text).starts_with('[')) {
    for (Fields& value : parse(text)) receive(make_record(fmt::format("entry {}", ++number), std::move(value)));
    return;
  }
  const std::vector<std::string_view> lines = split(text, '\n');
  if (lines.size() > 1 && trim(lines.front()) == "{") {
    throw Error("its first object is spread over several lines", "put each on one line, as `jq -c` does");
  }
  for (const std::string_view line : lines) {
    ++number;
    if (!trim(line).empty()) receive(parse_json_line(line, number));
  }
}

}  // namespace tracevic
