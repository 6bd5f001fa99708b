#include <gmock/gmock.h>

#include "model/model.h"
#include "model/random_model.h"
#include "train/torch_model.h"

namespace tracevic {
namespace {

using namespace testing;

TEST(BackEnds, LibTorchInABatchAgreesWithEigenOneByOne) {
  const Device device = start_torch(1);
  // CUDA multiplies with a mantissa of 10 bits.
  const float tolerance = device.cuda ? 2e-2F : 1e-4F;
  const std::vector<Example> examples = varied_examples();
  std::vector<ModelFile> files = {random_model(small_config(), {})};
  for (const NetworkConfig& config : varied_configs()) files.push_back(random_model(config));
  for (const ModelFile& file : files) {
    std::deque<Case> store;
    Cases cases;
    for (const Example& example : examples)
      cases.push_back(&store.emplace_back(example, InputReader(file, names_of())));
    TorchModel torch(file, 0, device);
    const std::vector<RankedLines> ranked = torch.rank_lines(cases);
    const std::vector<Prediction> predictions = torch.predict(cases, ranked);

    const Model eigen = Model::parse(file.serialize(), names_of());
    for (size_t i = 0; i < cases.size(); ++i) {
      const Scores scores = eigen.score(examples[i].sample, Kind::kBug);
      const Input& input = cases[i]->input;
      for (size_t line = 0; line < input.lines.size(); ++line) {
        EXPECT_NEAR(ranked[i].scores[line], scores.lines[input.lines[line].origin], tolerance);
      }
      const Prediction& prediction = predictions[i];
      for (size_t choice = 0; choice < prediction.candidates.size(); ++choice) {
        const float probability = scores.candidates[input.candidates[prediction.candidates[choice]].origin];
        EXPECT_NEAR(prediction.logits[choice] - prediction.logits.back(), std::log(probability / scores.none),
                    tolerance);
      }
    }
  }
}

}  // namespace
}  // namespace tracevic
