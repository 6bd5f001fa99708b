#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tracevic::model {

/// A named member of a struct. One list of these serves to read, check and store the struct.
struct Field {
  std::string key;
  std::variant<bool*, int*, float*, std::string*, std::vector<std::string>*, std::vector<float>*> value;
  double least = std::numeric_limits<float>::lowest();
  double most = std::numeric_limits<float>::max();
};

using Fields = std::vector<Field>;

/// One JSON object with a member for each field.
std::string fields_to_json(const Fields& fields);

/// Sets the fields that the JSON object names. Throws Misuse for an unknown key or a value of the wrong type or range.
void fields_from_json(const Fields& fields, std::string_view json);

}  // namespace tracevic::model
