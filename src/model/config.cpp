#include "model/config.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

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

constexpr int kWidest = 16384;
constexpr int kDeepest = 64;

void check_heads(const char* section, int width, int heads) {
  if (width % heads != 0) throw Misuse(fmt::format("'{0}.width' must be a multiple of '{0}.heads'", section));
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

Fields NetworkConfig::fields() {
  return {
      {"inputs.without_groups", &inputs.without_groups},
      {"inputs.paper_lines", &inputs.paper_lines},
      {"inputs.single_revision", &inputs.single_revision},
      {"inputs.temporal_edges", &inputs.temporal_edges},
      {"inputs.graph", &inputs.graph},
      {"encoder.buckets", &encoder.buckets, 1, 1 << 22},
      {"encoder.tokens", &encoder.tokens, 2, 4096},
      {"encoder.width", &encoder.width, 1, kWidest},
      {"encoder.layers", &encoder.layers, 0, kDeepest},
      {"encoder.heads", &encoder.heads, 1, kWidest},
      {"encoder.position_width", &encoder.position_width, 0, kMostPositionWidth},
      {"lines.width", &lines.width, 1, kWidest},
      {"lines.link_width", &lines.link_width, 1, kWidest},
      {"commits.members", &commits.members, 1, kDeepest},
      {"commits.top_lines", &commits.top_lines, 0},
      {"commits.width", &commits.width, 1, kWidest},
      {"commits.layers", &commits.layers, 0, kDeepest},
      {"commits.heads", &commits.heads, 1, kWidest},
      {"commits.feed_forward", &commits.feed_forward, 1, kWidest},
      {"commits.table_width", &commits.table_width, 1, kWidest},
      {"commits.table_layers", &commits.table_layers, 2, kDeepest},
      {"commits.table_bins", &commits.table_bins, 0, 256},
      {"commits.link_width", &commits.link_width, 1, kWidest},
  };
}

Fields NetworkConfig::stored_fields() {
  Fields all = fields();
  all.insert(all.end(), {
                            {"roberta.num_hidden_layers", &roberta.layers, 0, kDeepest},
                            {"roberta.hidden_size", &roberta.width, 0, kWidest},
                            {"roberta.num_attention_heads", &roberta.heads, 1, kWidest},
                            {"roberta.intermediate_size", &roberta.feed_forward, 0, kWidest},
                            {"roberta.vocab_size", &roberta.vocabulary, 0},
                            {"roberta.max_position_embeddings", &roberta.positions, 0},
                            {"roberta.type_vocab_size", &roberta.token_types, 0},
                            {"roberta.pad_token_id", &roberta.pad, 0, kWidest},
                            {"roberta.layer_norm_eps", &roberta.epsilon, 0, 1},
                        });
  return all;
}

void NetworkConfig::check() const {
  check_heads("encoder", encoder.width, encoder.heads);
  check_heads("commits", commits.width, commits.heads);
  if (!uses_roberta()) return;
  if (roberta.width < roberta.heads || roberta.width % roberta.heads != 0 || roberta.token_types == 0) {
    throw Misuse("the pretrained encoder's sizes contradict each other");
  }
  if (roberta.pad + encoder.tokens >= roberta.positions) {
    throw Misuse("'encoder.tokens' is more than the pretrained encoder has positions for");
  }
}

}  // namespace tracevic::model
