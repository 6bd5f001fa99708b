#pragma once

#include "model/config.h"
#include "model/input.h"
#include "model/ops.h"

namespace tracevic::model {

constexpr const char* kRobertaPrefix = "roberta.";

template <TensorOps Ops>
Layers<Ops> roberta_layer(Ops& ops, int number) {
  return Layers(ops, kRobertaPrefix).within("encoder.layer", number);
}

/// A RoBERTa encoder, with its weights named as Hugging Face names them. Returns the last layer's row for each token.
template <TensorOps Ops>
auto run_roberta(Ops& ops, const NetworkConfig::Roberta& size, const Texts& texts) {
  const Layers model(ops, kRobertaPrefix);
  Index positions;
  for (int text = 0; text < texts.runs.count(); ++text) {
    for (int place = 1; place <= texts.runs.length(text); ++place) positions.push_back(size.pad + place);
  }
  const Index types(positions.size(), 0);

  auto x = model.embed("embeddings.word_embeddings", texts.tokens, size.vocabulary, size.width, 1);
  x = ops.add(x, model.embed("embeddings.token_type_embeddings", types, size.token_types, size.width, 1));
  x = ops.add(x, model.embed("embeddings.position_embeddings", positions, size.positions, size.width, 1));
  x = model.normalize("embeddings.LayerNorm", x, size.epsilon);
  for (int number = 0; number < size.layers; ++number) {
    const Layers layer = roberta_layer(ops, number);
    const auto mixed = layer.self_attention("attention.self", x, texts.runs, size.heads);
    x = ops.add(x, layer.linear("attention.output.dense", mixed, size.width));
    x = layer.normalize("attention.output.LayerNorm", x, size.epsilon);
    const auto wide = ops.gelu(layer.linear("intermediate.dense", x, size.feed_forward));
    x = layer.normalize("output.LayerNorm", ops.add(x, layer.linear("output.dense", wide, size.width)), size.epsilon);
  }
  assert_shape(x, texts.tokens.size(), size.width);
  return x;
}

}  // namespace tracevic::model
