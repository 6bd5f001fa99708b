#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

#include "evidence/temporal_graph.h"
#include "model/example.h"

namespace tracevic::evidence {
namespace {

// A stored model names the features that it reads, and opens only while all of them are computed.
TEST(ReleasedFeatures, AreAllStillComputed) {
  std::ifstream file(TRACEVIC_SOURCE_DIR "/tests/evidence/released_features.txt");
  const std::vector<std::string> released{std::istream_iterator<std::string>(file), {}};
  std::vector<std::string> computed;
  for (const auto part : model::kPartFeatures) std::ranges::copy(feature_names().*part, std::back_inserter(computed));
  ASSERT_GT(released.size(), 300);
  for (const std::string& name : released) EXPECT_THAT(computed, testing::Contains(name));
}

}  // namespace
}  // namespace tracevic::evidence
