#include <gmock/gmock.h>

#include <cstdlib>

#include "model/model_file.h"
#include "model/random_model.h"
#include "train/fit.h"
#include "train/torch_ops.h"

namespace tracevic::train {
namespace {

using namespace testing;

// It needs a real model, so tests/model/check_roberta.py runs it.
TEST(Pretrained, DISABLED_EqualsTheTransformersLibrary) {
  const char* folder = std::getenv("ROBERTA_FOLDER");
  const char* reference_path = std::getenv("ROBERTA_REFERENCE");
  ASSERT_TRUE(folder && reference_path);
  model::ModelFile model;
  load_pretrained(folder, model);
  const model::BytePairs pairs(model.vocabulary, model.merges, model.config.roberta.vocabulary);
  const std::string bytes = read_file(reference_path);
  const model::Safetensors reference = model::Safetensors::parse(bytes, nullptr);

  model::Texts texts;
  std::vector<float> expected;
  for (const auto& [key, text] : reference.metadata) {
    const model::Index tokens = pairs.encode(text, model.config.encoder.tokens);
    ASSERT_THAT(tokens, ElementsAreArray(values_of(reference.tensors.at("tokens." + key)))) << text;
    if (const auto states = reference.tensors.find("states." + key); states != reference.tensors.end()) {
      texts.add(tokens);
      std::ranges::copy(states->second.values(), std::back_inserter(expected));
    }
  }
  ASSERT_THAT(expected, Not(IsEmpty()));
  const auto check = [&](const char* name, auto ops) {
    const model::Matrix states = ops.output(model::run_roberta(ops, model.config.roberta, texts));
    ASSERT_EQ(states.size(), expected.size());
    float worst = 0;
    for (size_t i = 0; i < expected.size(); ++i) worst = std::max(std::abs(states.values()[i] - expected[i]), worst);
    fmt::print("{}: {} texts tokenized, {} embedded, largest difference {:.1e}\n", name, reference.metadata.size(),
               texts.runs.count(), worst);
    EXPECT_THAT(values_of(states), Pointwise(FloatNear(1e-3), expected));
  };
  check("Eigen", model::EigenOps(model.weights));
  check("LibTorch", TorchOps(model.weights, 0, Device{}));
}

}  // namespace
}  // namespace tracevic::train
