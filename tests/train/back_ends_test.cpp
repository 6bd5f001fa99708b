#include <gmock/gmock.h>

#include "model/model.h"
#include "model/random_model.h"
#include "train/torch_model.h"

namespace tracevic::train {
namespace {

using namespace model;

using namespace testing;

TEST(BackEnds, LibTorchInABatchAgreesWithEigenOneByOne) {
  const Device device = start_torch(1);
  // CUDA multiplies with a mantissa of 10 bits.
  const float tolerance = device.cuda ? 2e-2F : 1e-4F;
  const std::vector<model::Example> examples = varied_examples();
  std::vector<model::ModelFile> files = {random_model(small_config(), {})};
  for (const model::NetworkConfig& config : varied_configs()) files.push_back(random_model(config));
  for (const model::ModelFile& file : files) {
    std::deque<Case> store;
    Cases cases;
    for (const model::Example& example : examples)
      cases.push_back(&store.emplace_back(example, model::InputReader(file, names_of())));
    TorchModel torch(file, 0, device);
    const std::vector<model::RankedLines> ranked = torch.rank_lines(cases);
    const std::vector<Prediction> predictions = torch.predict(cases, ranked);

    const model::Model eigen = model::Model::parse(file.serialize(), names_of());
    for (size_t i = 0; i < cases.size(); ++i) {
      const model::Scores scores = eigen.score(examples[i].sample, model::Kind::kBug);
      const model::Input& input = cases[i]->input;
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
}  // namespace tracevic::train
