// A quick, seeded round of fuzzing, which also keeps the targets working. scripts/sanitize runs the long one.

#include <gtest/gtest.h>

#include <random>

#include "fuzz/targets.h"

namespace tracevic {
namespace {

constexpr int kMutantsOfSeed = 200;

std::string mutated(std::string bytes, std::mt19937& random) {
  for (auto edits = 1 + random() % 4; edits > 0 && !bytes.empty(); --edits) {
    const size_t place = random() % bytes.size();
    const size_t size = 1 + random() % 16;
    const auto kind = random() % 4;
    if (kind == 0) bytes.erase(place, size);
    if (kind == 1) bytes.insert(place, bytes.substr(random() % bytes.size(), size));
    if (kind > 1) bytes[place] = static_cast<char>(random());
  }
  return bytes;
}

TEST(Fuzz, EachTargetAcceptsItsSeedsAndSurvivesTheirMutants) {
  std::mt19937 random(1);
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds) {
      ASSERT_NO_THROW(target.read(seed)) << target.name;
      for (int round = 0; round < kMutantsOfSeed; ++round) {
        const std::string mutant = mutated(seed, random);
        ASSERT_NO_THROW(target.try_on(mutant)) << target.name << ": " << testing::PrintToString(mutant.substr(0, 2000));
      }
    }
  }
}

}  // namespace
}  // namespace tracevic
