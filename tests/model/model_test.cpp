#include "model/model.h"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "model/model_file.h"
#include "model/random_model.h"

namespace tracevic::model {
namespace {

using namespace testing;

Model open(const ModelFile& file, const evidence::FeatureNames& expected = names_of()) {
  return Model::parse(file.serialize(), expected);
}

auto refuses_with(const std::string& text) {
  return Throws<Error>(AllOf(Property(&Error::what, HasSubstr(text)), Property(&Error::hint, Not(IsEmpty()))));
}

TEST(Model, GivesProbabilitiesForEveryShapeOfSampleAndNetwork) {
  for (const NetworkConfig& config : varied_configs()) {
    const Model model = open(random_model(config));
    for (const Example& example : varied_examples()) {
      const Scores scores = model.score(example.sample, Kind::kBug);
      EXPECT_THAT(scores.lines, AllOf(SizeIs(example.sample.lines.size()), Each(AllOf(Ge(0), Le(1)))));
      EXPECT_THAT(scores.candidates, AllOf(SizeIs(example.sample.candidates.size()), Each(Ge(0))));
      EXPECT_NEAR(std::accumulate(scores.candidates.begin(), scores.candidates.end(), scores.none), 1, 1e-5);
    }
  }
}

TEST(Model, GivesTheSameBitsOnEveryThread) {
  for (const NetworkConfig& config : {small_config(), with_tiny_roberta(small_config())}) {
    const ModelFile file = random_model(config);
    const Model shared = open(file);
    std::vector<std::jthread> threads;
    for (const Example& example : varied_examples()) {
      threads.emplace_back([&, example, expected = open(file).score(example.sample, Kind::kBug).candidates] {
        for (int i = 0; i < 10; ++i) EXPECT_EQ(shared.score(example.sample, Kind::kBug).candidates, expected);
      });
    }
  }
}

TEST(Model, FindsItsFeaturesByName) {
  const ModelFile file = random_model();
  evidence::Sample sample = planted_example(1).sample;
  const Scores before = open(file).score(sample, Kind::kBug);

  evidence::FeatureNames later = names_of();
  later.candidate.emplace_back("c.new");
  std::ranges::reverse(later.candidate);
  for (evidence::CandidateInput& candidate : sample.candidates) {
    candidate.features.push_back(3);
    std::ranges::reverse(candidate.features);
  }
  EXPECT_EQ(open(file, later).score(sample, Kind::kBug).candidates, before.candidates);

  later.link[1] = "b.renamed";
  EXPECT_THAT([&] { open(file, later); }, refuses_with("needs the link feature 'b.link1'"));
}

TEST(Model, CalibratesEachKindApart) {
  ModelFile file = random_model();
  file.calibrations[static_cast<int>(Kind::kVulnerability)] = {2, 0.5, {"a.candidate2"}, {3}};
  const evidence::Sample sample = planted_example(1).sample;
  const Scores plain = open(file).score(sample, Kind::kBug);
  const Scores shifted = open(file).score(sample, Kind::kVulnerability);
  for (size_t i = 0; i < sample.candidates.size(); ++i) {
    EXPECT_NEAR(std::log(shifted.candidates[i] / shifted.none),
                std::log(plain.candidates[i] / plain.none) / 2 + 3 * sample.candidates[i].features[2] - 0.5, 1e-4);
  }
}

TEST(Model, RefusesTruncationAndCorruptionAnywhere) {
  const std::string whole = random_model().serialize();
  for (size_t at = 0; at < whole.size(); at += 1 + at / 40) {
    EXPECT_THAT([&] { Model::parse(whole.substr(0, at), names_of()); }, refuses_with("cannot use the model")) << at;
    std::string altered = whole;
    altered[at] ^= 2;
    EXPECT_THAT([&] { Model::parse(altered, names_of()); }, refuses_with("the model")) << at;
  }
}

TEST(Model, RefusesANewerFormatAndWeightsThatDoNotFit) {
  ModelFile file = random_model();
  const std::string bytes = file.serialize();
  Safetensors newer = Safetensors::parse(bytes, nullptr);
  newer.metadata["version"] = "2";
  EXPECT_THAT([&] { Model::parse(newer.serialize(), names_of()); }, refuses_with("has format version 2"));

  file.config.commits.members = 3;
  EXPECT_THAT([&] { open(file); }, refuses_with("'commits.member.2.bins.weight' is missing"));
  file.config.lines.width = 8;
  EXPECT_THAT([&] { open(file); }, refuses_with("'lines.features.weight' is 16 by 5, not 8 by 5"));
}

TEST(Model, TheEmbeddedBytesAreAWholeModelIfThereAreAny) {
  if (default_model_bytes().empty()) GTEST_SKIP() << "there is no models/default.safetensors";
  const evidence::FeatureNames names = ModelFile::parse(default_model_bytes(), nullptr, "the model").names;
  EXPECT_EQ(Model::parse(default_model_bytes(), names).score({evidence::Features(names.fix.size())}, Kind::kBug).none,
            1);
}

using ModelOnDisk = FolderTest;

TEST_F(ModelOnDisk, IsIdentifiedByItsContent) {
  ModelFile file = random_model();
  write_file(folder_ / "model", file.serialize());
  const std::string identity = Model::load(folder_ / "model", names_of()).identity();
  EXPECT_EQ(identity, open(file).identity());
  file.calibrations[0].none_bias = 1;
  EXPECT_NE(identity, open(file).identity());
}

}  // namespace
}  // namespace tracevic::model
