// The text of results: JSON, or rows that open safely in a spreadsheet.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "dataset/result_file.h"

namespace tracevic::dataset {
namespace {

using Fields = Record::Fields;

constexpr std::array<std::string_view, 15> kColumns{"id",      "repo", "fix",      "selected", "probability",
                                                    "subject", "date", "declared", "ranges",   "affected",
                                                    "unknown", "tree", "notes",    "error",    "settings"};
constexpr size_t kLongestExactNumber = 11;  // A spreadsheet shows a longer one with an exponent.

const Fields& at(const Fields& result, const char* pointer) {
  static const Fields none;
  const Fields::json_pointer place(pointer);
  return result.contains(place) ? result[place] : none;
}

/// A value as text; the items of a list are joined by `separator`.
std::string text_of(const Fields& value, std::string_view separator = " ") {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.is_null() ? "" : value.dump();
  std::string text;
  for (const Fields& item : value) text.append(text.empty() ? "" : separator).append(text_of(item));
  return text;
}

/// An apostrophe in front keeps a spreadsheet from running text as a formula, and from making a number or a date of an
/// id such as 12e345 or of the version 1.10.
std::string cell_of(const Fields& value, std::string_view separator = " ") {
  std::string text = text_of(value, separator);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  text = std::string(trim(text));
  if (text.empty() || value.is_number()) return text;
  const auto has_only = [&](const char* letters) { return text.find_first_not_of(letters) == std::string::npos; };
  const bool is_exact = has_only("0123456789") && text.size() <= kLongestExactNumber && text.front() != '0';
  const bool is_number_like =
      has_only("0123456789.,/:eE+-") && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
  std::string cell = text.find_first_of("=+-@'") == 0 || (is_number_like && !is_exact) ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace

std::string ResultLayout::row_of(const Fields& result) {
  Fields notes = Fields::array();
  for (const char* list : {"/notes", "/releases/notes"}) {
    for (const Fields& note : at(result, list)) notes.push_back(note);
  }
  Fields ranges = Fields::array();
  for (const Fields& range : at(result, "/releases/ranges")) ranges.push_back(range["text"]);
  const std::array<std::string, kColumns.size()> cells{
      cell_of(at(result, "/id")),
      cell_of(at(result, "/repo")),
      cell_of(at(result, result.contains("fix_parts") ? "/fix_parts" : "/fix")),
      cell_of(at(result, "/selected")),
      cell_of(at(result, "/ranking/0/probability")),
      cell_of(at(result, "/ranking/0/subject")),
      cell_of(at(result, "/ranking/0/date")),
      cell_of(at(result, "/declared")),
      cell_of(ranges, "; "),
      cell_of(at(result, "/affected")),
      cell_of(at(result, "/unknown")),
      cell_of(at(result, "/tree/status")),
      cell_of(notes, "; "),
      cell_of(at(result, "/error")),
      cell_of(at(result, "/settings"))};
  return fmt::format("{}", fmt::join(cells, ","));
}

std::string ResultLayout::lead(bool is_first) const {
  if (form == Form::kJsonArray) return is_first ? "[" : ",";
  // Without the byte-order mark, Excel would not read the file as UTF-8.
  return form == Form::kCsv && is_first ? fmt::format("\ufeff{}\n", fmt::join(kColumns, ",")) : "";
}

std::string ResultLayout::ending(bool is_empty) const {
  return (is_empty ? lead(true) : "") + (form == Form::kJsonArray ? "]\n" : "");
}

Record ResultLayout::parse(std::string_view text, size_t number) const {
  if (form != Form::kCsv) return parse_json_line(text.starts_with("{\"id\":") ? text : "", number);
  Record record{fmt::format("row {}", number)};
  const std::vector<std::string> cells = cells_of(text);
  for (size_t i = 0; i < std::min(cells.size(), kColumns.size()); ++i) {
    if (!cells[i].empty()) record.fields[std::string(kColumns[i])] = cells[i].substr(cells[i].front() == '\'' ? 1 : 0);
  }
  if (record.fields.contains("settings")) {
    const std::string parts = text_of(at(record.fields, "/fix"));
    record.fields["fix_parts"] = split(parts, ' ');
    record.fields["settings"] = Fields::parse(text_of(record.fields["settings"]), nullptr, false);
  }
  return record;
}

}  // namespace tracevic::dataset
