#include "train/objective.h"

#include <gmock/gmock.h>

#include <cmath>

#include "train/torch_model.h"

namespace tracevic::train {
namespace {

constexpr Settings::Loss kPaper{2.5, 0.5, 0.1, 0.05, 0.5, 0.5, 0};

TEST(Loss, HasTheDerivativeThatItClaims) {
  const std::vector<float> logits = {0.11, -0.2, 0.3, 0.05, -0.9};
  for (const auto loss : {line_loss, commit_loss}) {
    for (const Settings::Loss& settings : {Settings::Loss{}, kPaper}) {
      for (const std::vector<bool>& right : {std::vector{true, false, false, true, false}, std::vector(5, true)}) {
        for (size_t i = 0; i < logits.size(); ++i) {
          const auto at = [&](float shift) {
            std::vector<float> moved = logits;
            moved[i] += shift;
            return loss(moved, right, settings).value;
          };
          EXPECT_NEAR(loss(logits, right, settings).gradient[i], (at(1e-3) - at(-1e-3)) / 2e-3, 2e-3);
        }
      }
    }
  }
}

TEST(Loss, SumsTheRightChoicesAndFollowsTheFormula) {
  const std::vector<float> even(4, 0);
  const std::vector right = {true, true, false, false};
  EXPECT_NEAR(commit_loss(even, right, kPaper).value,
              0.5 * (0.95 * std::pow(0.5, 2.5) * std::log(2) + 0.05 * std::log(4)) + 0.5 * 0.5, 1e-6);
  EXPECT_NEAR(line_loss(even, right, kPaper).value, std::log(2), 1e-6);
}

TEST(Tally, CountsACaseWithoutItsCommitAsAMiss) {
  Tally tally;
  tally.add(std::array{0.1F, 0.9F, 0.0F}, {true, true, false}, 2);
  tally.add(std::array{0.3F, 0.1F, 0.05F, 0.55F}, {false, false, true, false}, 1);
  tally.add(std::array{1.0F}, {true}, 1);
  EXPECT_EQ(tally.json(), R"({"cases": 3, "hit@1": 0.3333, "hit@3": 0.6667, "calibration_error": 0.2000, )"
                          R"("top1": {"precision": 0.5000, "recall": 0.2500, "f1": 0.3333, "f2": 0.2778}, )"
                          R"("top2": {"precision": 0.5000, "recall": 0.5000, "f1": 0.5000, "f2": 0.5000}, )"
                          R"("top3": {"precision": 0.6000, "recall": 0.7500, "f1": 0.6667, "f2": 0.7143}})");
}

}  // namespace
}  // namespace tracevic::train
