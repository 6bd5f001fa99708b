#pragma once

#include <fmt/core.h>

#include "base/hash.h"
#include "model/eigen_ops.h"
#include "model/examples.h"
#include "model/model_file.h"
#include "model/network.h"
#include "model/random.h"

namespace tracevic::model {

/// Draws each weight from its name when it is asked for. No weight is zero, so every path shows in the result.
class DrawingOps : public EigenOps {
 public:
  explicit DrawingOps(Weights& weights) : EigenOps(weights), drawn_(weights) {}

  const Matrix& weight(const std::string& name, int rows, int columns, Init init) {
    Matrix& matrix = drawn_[name] = Matrix(rows, columns);
    Random random(hash_text(name));
    for (float& value : matrix.values()) value = init.mean + (init.deviation + 0.1F) * (4 * random.unit() - 2);
    return matrix;
  }

 private:
  Weights& drawn_;
};

inline NetworkConfig small_config() {
  NetworkConfig config;
  config.encoder = {.buckets = 256, .width = 16, .heads = 2};
  config.lines = {.width = 16, .link_width = 8};
  config.commits = {.members = 2, .width = 16, .heads = 2, .feed_forward = 20, .table_width = 20, .link_width = 12};
  return config;
}

/// A vocabulary of the four marks, the 256 bytes from token 4 on, and these merges from token 260 on.
constexpr const char* kTinyMerges = "#version: 0.2\ne m\nm em\nĠ mem\ne e\n";

inline std::string tiny_vocabulary() {
  std::string json = R"({"<s>":0,"<pad>":1,"</s>":2,"<unk>":3,"em":260,"mem":261,"Ġmem":262,"ee":263)";
  for (int byte = 0, spare = 256; byte < 256; ++byte) {
    const bool blank = byte <= 32 || (byte >= 127 && byte <= 160) || byte == 173;
    json += fmt::format(R"(,"\u{:04x}":{})", blank ? spare++ : byte, byte + 4);
  }
  return json + "}";
}

inline NetworkConfig with_tiny_roberta(NetworkConfig config) {
  config.encoder.tokens = 16;
  config.roberta = {.layers = 2,
                    .width = 8,
                    .heads = 2,
                    .feed_forward = 12,
                    .vocabulary = 264,
                    .positions = 18,
                    .token_types = 1,
                    .pad = 1,
                    .epsilon = 1e-5F};
  return config;
}

inline ModelFile random_model(const NetworkConfig& config = small_config(),
                              const evidence::FeatureNames& names = names_of()) {
  ModelFile file{config, names};
  if (config.uses_roberta()) {
    file.vocabulary = tiny_vocabulary();
    file.merges = kTinyMerges;
  }
  const Input input = InputReader(file, names_of()).read(planted_example(0).sample);
  const Scaling scaling(std::array{&input}, names);
  file.weights = scaling.weights();
  DrawingOps ops(file.weights);
  visit_weights(ops, config, scaling);
  return file;
}

/// The default, each switch, no optional layer, more layers, and a pretrained encoder.
inline std::vector<NetworkConfig> varied_configs() {
  std::vector<NetworkConfig> configs(7, small_config());
  configs[1].inputs = {.paper_lines = true, .single_revision = true, .temporal_edges = false};
  configs[2].inputs.graph = false;
  configs[3].commits.top_lines = 2;
  configs[4].encoder.layers = configs[4].commits.layers = configs[4].encoder.position_width = 0;
  configs[4].commits.table_bins = 0;
  configs[5].encoder.layers = configs[5].commits.table_layers = 3;
  configs[6] = with_tiny_roberta(configs[6]);
  return configs;
}

inline std::vector<float> values_of(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

}  // namespace tracevic::model
