#include "model/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace tracevic::model {
namespace {

using Json = nlohmann::json;

template <class T>
void assign(const Field& field, const Json& json, T& value) {
  const auto require = [&](bool met, std::string_view what) {
    if (!met) throw Misuse(fmt::format("'{}' must be {}, not {}", field.key, what, json.dump()));
  };
  if constexpr (std::is_same_v<T, bool>) {
    require(json.is_boolean(), "true or false");
  } else if constexpr (std::is_same_v<T, std::string>) {
    require(json.is_string(), "a string");
  } else if constexpr (std::is_arithmetic_v<T>) {
    constexpr bool kWhole = std::is_integral_v<T>;
    require(kWhole ? json.is_number_integer() : json.is_number(), kWhole ? "a whole number" : "a number");
    const double most = std::min<double>(field.most, std::numeric_limits<T>::max());
    if (json.get<double>() < field.least || json.get<double>() > most) {
      require(false, fmt::format("from {} to {}", field.least, most));
    }
  } else {
    require(json.is_array(), "a list");
    value.resize(json.size());
    for (size_t i = 0; i < value.size(); ++i) assign(field, json[i], value[i]);
    return;
  }
  json.get_to(value);
}

}  // namespace

std::string fields_to_json(const Fields& fields) {
  Json object = Json::object();
  for (const Field& field : fields) std::visit([&](const auto* value) { object[field.key] = *value; }, field.value);
  return object.dump();
}

void fields_from_json(const Fields& fields, std::string_view json) {
  const Json object = Json::parse(json, nullptr, false);
  if (!object.is_object()) throw Misuse("the settings are not a JSON object");
  for (const auto& member : object.items()) {
    const auto field = std::ranges::find(fields, member.key(), &Field::key);
    if (field == fields.end()) {
      throw Misuse(fmt::format("unknown key '{}'", member.key()), "models/default.toml lists every key");
    }
    std::visit([&](auto* value) { assign(*field, member.value(), *value); }, field->value);
  }
}

}  // namespace tracevic::model
