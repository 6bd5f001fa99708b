// A quick, seeded round of fuzzing, which also keeps the targets working. scripts/sanitize runs the long one.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "fuzz/targets.h"

namespace tracevic {
namespace {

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
      for (int round = 0; round < target.mutants; ++round) {
        const std::string mutant = mutated(seed, random);
        ASSERT_NO_THROW(target.try_on(mutant)) << target.name << ": " << testing::PrintToString(mutant.substr(0, 2000));
      }
    }
  }
}

/// Changes to bytes seldom give JSON that is well formed but has a value of the wrong type.
TEST(Fuzz, EachTargetSurvivesAnyTypeAtAnyPlaceOfItsJson) {
  using Json = nlohmann::ordered_json;
  const Json others = Json::parse(R"([null, -3, "x", [], {}, [3], [[3]], {"a": 3}])");
  int tried = 0;
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds) {
      if (!Json::accept(seed)) continue;
      const Json whole = Json::parse(seed), leaves = whole.flatten();
      std::set<std::string> places;
      for (const auto& leaf : leaves.items()) {
        for (Json::json_pointer place(leaf.key()); !place.empty(); place.pop_back()) places.insert(place.to_string());
      }
      for (const std::string& place : places) {
        for (const Json& other : others) {
          Json mutant = whole;
          mutant[Json::json_pointer(place)] = other;
          ++tried;
          EXPECT_NO_THROW(target.try_on(mutant.dump())) << target.name << ": " << place << " = " << other;
        }
      }
    }
  }
  EXPECT_GT(tried, 0);
}

}  // namespace
}  // namespace tracevic
