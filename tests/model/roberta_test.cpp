#include "model/roberta.h"

#include <gmock/gmock.h>

#include "model/random_model.h"

namespace tracevic::model {
namespace {

using namespace testing;

// The expected values are what transformers 5.17 gives with the same vocabulary and weights.
TEST(Roberta, EqualsTheTransformersLibraryOnATinyModel) {
  struct Row {
    const char* text;
    Index tokens;
    std::vector<float> encoding;
  };
  const Row rows[] = {
      {"a mem(eee);",
       {0, 101, 262, 44, 263, 105, 45, 63, 2},
       {0.33828, -0.06361, -0.65328, 0.81623, 0.72635, -1.3892, 0.84387, -0.81527}},
      {"x  mem\té",
       {0, 124, 36, 262, 13, 199, 173, 2},
       {-0.10354, -0.03867, -0.724, 0.76915, 0.98613, -1.16259, 0.76468, -0.65184}},
      {"", {0, 2}, {1.03038, -0.07697, -1.41055, 1.01103, -0.71493, -0.343, 0.67144, -0.70188}},
      {"mem1mem e'm",
       {0, 261, 53, 261, 36, 105, 43, 113, 2},
       {0.31527, -0.15089, -0.90703, 0.93601, 0.64195, -1.10092, 0.88422, -0.85027}},
      {"abcdefghijklmnopqrstuvwxyz",
       {0, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 2},
       {0.12022, -0.1793, -0.395, 0.71587, 1.06354, -1.31741, 0.68493, -0.88994}},
  };
  const ModelFile file = random_model(with_tiny_roberta(small_config()));
  const BytePairs pairs(file.vocabulary, file.merges, file.config.roberta.vocabulary);
  EigenOps ops(file.weights);
  for (const Row& row : rows) {
    Texts texts;
    texts.add(pairs.encode(row.text, file.config.encoder.tokens));
    EXPECT_EQ(texts.tokens, row.tokens) << row.text;
    EXPECT_THAT(values_of(encode_texts(ops, file.config, texts)), Pointwise(FloatNear(1e-4), row.encoding)) << row.text;
  }
}

TEST(BytePairs, KeepsBytesThatAreNotUtf8) {
  const BytePairs pairs(tiny_vocabulary(), kTinyMerges, 264);
  EXPECT_THAT(pairs.encode("em\xff\xc3mem\xe9", 16), ElementsAre(0, 260, 4 + 0xff, 4 + 0xc3, 261, 4 + 0xe9, 2));
}

TEST(BytePairs, RefusesAVocabularyThatDoesNotFit) {
  EXPECT_THROW(BytePairs(tiny_vocabulary(), kTinyMerges, 263), DamagedData);
  EXPECT_THROW(BytePairs(tiny_vocabulary(), "q q\n", 264), DamagedData);
  EXPECT_THROW(BytePairs("{", kTinyMerges, 264), DamagedData);
}

}  // namespace
}  // namespace tracevic::model
