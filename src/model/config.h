#pragma once

#include <string>
#include <vector>

#include "model/fields.h"

namespace tracevic::model {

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
