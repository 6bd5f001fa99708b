#include "train/settings.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/file.h"

namespace tracevic::train {
namespace {

using namespace testing;

TEST(Settings, DefaultTomlHoldsEveryKeyWithItsDefault) {
  const std::string toml = read_file(TRACEVIC_SOURCE_DIR "/models/default.toml");
  Settings settings;
  settings.read(toml, "default.toml");
  EXPECT_EQ(model::fields_to_json(settings.fields()), model::fields_to_json(Settings().fields()));
  for (const model::Field& field : settings.fields()) {
    const size_t dot = field.key.find('.');
    const size_t section = toml.find("[" + field.key.substr(0, dot) + "]");
    EXPECT_LT(toml.find("\n" + field.key.substr(dot + 1) + " = ", section), toml.find("\n[", section)) << field.key;
  }
}

TEST(Settings, SetTakesTomlValuesAndBareStrings) {
  Settings settings;
  settings.set("loss.gamma=2");
  settings.set(R"(sampling.exclude_projects=["a", "b"])");
  settings.set("pretrained.folder=some/where");
  EXPECT_EQ(settings.loss.gamma, 2);
  EXPECT_THAT(settings.sampling.exclude_projects, ElementsAre("a", "b"));
  EXPECT_EQ(settings.pretrained.folder, "some/where");
}

TEST(Settings, RefusesMistakes) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"[loss]\ngama = 1", "a.toml: unknown key 'loss.gama'"},
      {"commits.layers = 1.5", "a.toml: 'commits.layers' must be a whole number, not 1.5"},
      {"commits.members = 0", "a.toml: 'commits.members' must be from 1 to 64, not 0"},
      {"inputs.without_groups = [1]", "a.toml: 'inputs.without_groups' must be a string, not 1"},
      {"loss.gamma = nan", "a.toml: 'loss.gamma' must be a number"},
      {"\nloss.gamma =", "a.toml:2: "},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { Settings().read(mistake.first, "a.toml"); }, ThrowsMessage<Misuse>(StartsWith(mistake.second)));
  }
}

}  // namespace
}  // namespace tracevic::train
