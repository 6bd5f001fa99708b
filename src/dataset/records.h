#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tracevic::dataset {

/// One entry of a file of cases or results, whatever the file's form.
struct Record {
  using Fields = nlohmann::ordered_json;

  std::string place;  // "line 3", or in an array "entry 3".
  Fields fields = Fields::object();
  std::string error;  // Why it could not be read.
};

/// A result's `id` as a Case has it; empty if there is none.
inline std::string id_of(const Record& result) {
  const Record::Fields id = result.fields.value("id", Record::Fields());
  return id.is_string() ? id.get<std::string>() : id.is_number() ? id.dump() : "";
}

/// Throws Error with the line and column of broken syntax.
Record::Fields parse_json(std::string_view text);
/// The list that is an object's member, or an empty one if it is absent or null. Throws Error for any other value.
const Record::Fields& list_at(const Record::Fields& object, const char* name);

/// The object on one line.
Record parse_json_line(std::string_view line, size_t number);

/// Hands over each object of a JSON array, or each line of JSON lines that is not blank. Broken syntax spoils one
/// line, but in an array it is thrown as an Error.
void read_json_records(std::string_view text, const std::function<void(Record)>& receive);

/// The lines with their endings, which may be CR, LF or both.
std::vector<std::string_view> lines_of(std::string_view text);
/// The cells of one line of comma-separated values, without the empty ones at its end.
std::vector<std::string> cells_of(std::string_view line);

/// Hands over each row below the header that is not blank, with the header's names for its cells. The header is the
/// first row that passes `is_header` when cut at commas, semicolons or tabs. Returns false if none does.
bool read_csv_records(std::string_view text, const std::function<bool(std::span<const std::string>)>& is_header,
                      const std::function<void(Record)>& receive);

}  // namespace tracevic::dataset
