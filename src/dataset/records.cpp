#include "dataset/records.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::dataset {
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

Record make_record(std::string place, Fields value) {
  if (!value.is_object()) return {.place = std::move(place), .error = "it is not a JSON object"};
  return {std::move(place), std::move(value)};
}

// Titles and comments may stand above the header.
constexpr size_t kLowestHeader = 20;

struct Row {
  std::vector<std::string> cells;  // Without the empty ones at its end.
  size_t lines = 0;
  bool is_whole = false;
};

/// The row that starts on the first of `lines`. One with a stray quotation mark takes only that line.
Row parse_row(std::span<const std::string_view> lines, char delimiter) {
  const auto on_cell = [](void* text, size_t size, void* row) {
    static_cast<Row*>(row)->cells.emplace_back(trim({static_cast<const char*>(text), size}));
  };
  const auto on_end = [](int, void* row) { static_cast<Row*>(row)->is_whole = true; };
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, delimiter);
  Row row;
  while (!row.is_whole && row.lines < lines.size()) {
    const std::string_view line = lines[row.lines++];
    if (csv_parse(&parser, line.data(), line.size(), on_cell, on_end, &row) != line.size()) return {.lines = 1};
  }
  if (csv_fini(&parser, on_cell, on_end, &row) != 0) return {.lines = 1};
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  row.is_whole = true;
  return row;
}

Record make_record(const Row& header, const Row& row, size_t number) {
  Record record{fmt::format("line {}", number)};
  if (!row.is_whole) {
    record.error = "a quotation mark is misplaced or never closed";
  } else if (row.cells.size() > header.cells.size()) {
    record.error = fmt::format("it has {} values, and the header names {}", row.cells.size(), header.cells.size());
  }
  for (size_t i = 0; i < row.cells.size() && record.error.empty(); ++i) {
    const auto [cell, is_new] = record.fields.emplace(header.cells[i], row.cells[i]);
    if (!is_new && !header.cells[i].empty() && *cell != row.cells[i])
      record.error = fmt::format("its two `{}` columns differ", header.cells[i]);
  }
  return record;
}

}  // namespace

Fields parse_json(std::string_view text) {
  try {
    return Fields::parse(text, [](int depth, Fields::parse_event_t, Fields&) {
      if (depth > kDeepestNesting) throw Error(fmt::format("values are nested over {} deep", kDeepestNesting));
      return true;
    });
  } catch (const Fields::exception& error) {
    throw Error(reason_of(error));
  }
}

const Fields& list_at(const Fields& object, const char* name) {
  static const Fields none = Fields::array();
  if (!object.contains(name) || object[name].is_null()) return none;
  if (!object[name].is_array()) throw Error(fmt::format("`{}` must be a list", name));
  return object[name];
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::vector<std::string> cells_of(std::string_view line) {
  return parse_row({&line, 1}, ',').cells;
}

Record parse_json_line(std::string_view line, size_t number) {
  const std::string place = fmt::format("line {}", number);
  try {
    return make_record(place, parse_json(line));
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
    for (Fields& value : parse_json(text)) receive(make_record(fmt::format("entry {}", ++number), std::move(value)));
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

bool read_csv_records(std::string_view text, const std::function<bool(std::span<const std::string>)>& is_header,
                      const std::function<void(Record)>& receive) {
  const std::vector<std::string_view> lines = lines_of(text);
  for (size_t first = 0; first < std::min(lines.size(), kLowestHeader); ++first) {
    for (const char delimiter : {',', ';', '\t'}) {
      const Row header = parse_row(std::span(lines).subspan(first), delimiter);
      if (!is_header(header.cells)) continue;
      for (size_t line = first + header.lines; line < lines.size();) {
        const Row row = parse_row(std::span(lines).subspan(line), delimiter);
        const bool is_blank = row.is_whole && row.cells.empty();
        if (!is_blank && row.cells != header.cells) receive(make_record(header, row, line + 1));
        line += row.lines;
      }
      return true;
    }
  }
  return false;
}

}  // namespace tracevic::dataset
