#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tracevic {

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

}  // namespace tracevic
