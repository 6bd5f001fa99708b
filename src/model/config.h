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

/// The shape of a network and what it is shown. A model file stores it; models/default.toml explains each key.
struct NetworkConfig {
  static constexpr int kMostPositionWidth = 32;

  struct {
    std::vector<std::string> without_groups;
    bool paper_lines = false;
    bool single_revision = false;
    bool temporal_edges = true;
    bool graph = true;
  } inputs;

  struct {
    int buckets = 4096, tokens = 64, width = 32, layers = 1, heads = 4, position_width = 12;
  } encoder;

  struct {
    int width = 64, link_width = 32;
  } lines;

  struct {
    int members = 5, top_lines = 0, width = 64, layers = 2, heads = 4, feed_forward = 80;
    int table_width = 80, table_layers = 2, table_bins = 16, link_width = 32;
  } commits;

  /// The sizes of a pretrained text encoder. With no layers, texts are hashed sub-tokens instead.
  struct Roberta {
    int layers = 0, width = 0, heads = 1, feed_forward = 0, vocabulary = 0, positions = 0, token_types = 0, pad = 0;
    float epsilon = 0;
  } roberta;

  bool uses_roberta() const { return roberta.layers > 0; }

  /// The keys that a user sets.
  Fields fields();
  /// Those, and the ones that come from a pretrained encoder.
  Fields stored_fields();

  /// Throws Misuse if sizes contradict each other.
  void check() const;
};

}  // namespace tracevic::model
