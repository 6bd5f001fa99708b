#include "train/fit.h"

#include <gmock/gmock.h>

#include <sstream>

#include "model/model_file.h"
#include "model/random_model.h"
#include "train/calibrate.h"
#include "train/cases.h"
#include "train/shortlist.h"

namespace tracevic::train {
namespace {

using namespace model;

using namespace testing;

std::vector<model::Example> planted(int first, int count) {
  std::vector<model::Example> examples;
  for (int seed = first; seed < first + count; ++seed) examples.push_back(planted_example(seed));
  return examples;
}

class Training : public FolderTest {
 protected:
  Training() {
    start_torch(1);
    std::vector<model::Example> examples = planted(100, 42);
    std::ranges::copy(varied_examples(), std::back_inserter(examples));
    write_examples(folder_ / "train", examples);
    options_.graphs = {folder_ / "train"};
    options_.output = folder_ / "model";
    options_.log = [&](const std::string& line) { log_.push_back(line); };
    settings_.network = small_config();
    settings_.lines.epochs = settings_.commits.epochs = 2;
    settings_.training.batch = 16;
  }

  std::string fitted_bytes() {
    log_.clear();
    fit(options_);
    return read_file(options_.output);
  }

  void interrupt_after(const std::string& title) const {
    FitOptions options = options_;
    options.log = [&](const std::string& line) {
      if (line.starts_with(title)) throw std::runtime_error("interrupted");
    };
    EXPECT_THAT([&] { fit(options); }, ThrowsMessage<std::runtime_error>(StrEq("interrupted")));
  }

  FitOptions options_;
  Settings& settings_ = options_.settings;
  std::vector<std::string> log_;
};

TEST_F(Training, LearnsAPlantedRuleThatNeedsBothStages) {
  write_examples(folder_ / "train", planted(100, 600));
  const std::vector<model::Example> unseen = planted(1000, 100);
  options_.device = start_torch(2);
  settings_.lines = settings_.commits = {5, 0.01F, 0.05F};
  settings_.training.token_dropout = 0.1F;
  const model::Model model = model::Model::parse(fitted_bytes(), names_of());
  int right = 0;
  for (const model::Example& example : unseen) {
    const model::Scores scores = model.score(example.sample, model::Kind::kBug);
    right += (example.inducing.empty() ? scores.none : scores.candidates[example.inducing[0]]) > 0.5;
  }
  EXPECT_GE(right, 95);
}

TEST_F(Training, ShrinksTheWeightsOfUselessFeatures) {
  std::vector<model::Example> examples = planted(100, 600);
  for (model::Example& example : examples) {
    example.inducing.clear();
    for (int i = 0; i < example.sample.candidates.size(); ++i) {
      if (std::abs(example.sample.candidates[i].features[2]) < 0.2) example.inducing.push_back(i);
    }
  }
  write_examples(folder_ / "train", examples);
  settings_.lines.epochs = 0;
  settings_.commits = {4, 0.01F, 0};
  settings_.training.selection = 0.3F;
  fit(options_);
  const model::Matrix first = model::ModelFile::load(options_.output).weights.at("commits.member.0.table.1.weight");
  std::vector<float> sizes(first.columns());
  for (size_t i = 0; i < first.size(); ++i) sizes[i % sizes.size()] += std::abs(first.values()[i]);
  EXPECT_THAT((std::array{sizes[0], sizes[1], sizes[3]}), AllOf(Each(Lt(sizes[2] / 2)), Contains(Lt(sizes[2] / 100))));
}

TEST_F(Training, ResumesToTheSameModelFromAnyEpoch) {
  options_.device.threads = 2;
  const std::string whole = fitted_bytes();
  for (const char* title : {"lines epoch 1", "lines epoch 2", "commits epoch 1", "commits epoch 2"}) {
    interrupt_after(title);
    EXPECT_TRUE(fitted_bytes() == whole) << title;
    EXPECT_THAT(log_, AllOf(Contains(StartsWith("resuming")), Not(Contains(StartsWith(title)))));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "model.checkpoint"));
  }
  interrupt_after("lines epoch 1");
  settings_.training.seed = 2;
  EXPECT_FALSE(fitted_bytes() == whole);
  EXPECT_THAT(log_, Contains("starting over: the checkpoint is of other settings or data"));
}

TEST_F(Training, ThreadsShareABatchWithoutChangingItsGradient) {
  settings_.lines.dropout = settings_.commits.dropout = settings_.training.token_dropout = 0;
  settings_.sampling.old_weight = 3;
  const evidence::Sample sample = planted_example(1).sample;
  const model::Scores alone = model::Model::parse(fitted_bytes(), names_of()).score(sample, model::Kind::kBug);
  options_.device.threads = 3;
  const model::Scores shared = model::Model::parse(fitted_bytes(), names_of()).score(sample, model::Kind::kBug);
  EXPECT_THAT(shared.candidates, Pointwise(FloatNear(1e-4), alone.candidates));
}

TEST_F(Training, TakesEveryKindOfNetworkAndBatchesWithNothingInThem) {
  write_examples(folder_ / "train", varied_examples());
  settings_.training.batch = settings_.lines.epochs = settings_.commits.epochs = 1;
  std::vector<model::NetworkConfig> configs = varied_configs();
  configs.back() = small_config();
  configs.back().inputs.without_groups = {"a", "b"};
  for (const model::NetworkConfig& config : configs) {
    settings_.network = config;
    EXPECT_GT(model::Model::parse(fitted_bytes(), names_of()).score(planted_example(1).sample, model::Kind::kBug).none,
              0);
  }
  EXPECT_EQ(model::ModelFile::load(options_.output).names, evidence::FeatureNames{});
  settings_.network.inputs.without_groups = {"c"};
  EXPECT_THROW(fit(options_), Misuse);
}

TEST_F(Training, FineTunesTheCommitRankersOverAFrozenEncoder) {
  const model::ModelFile before = random_model();
  options_.from = folder_ / "before";
  write_file(options_.from, before.serialize());
  settings_.network = {};
  settings_.lines.epochs = 0;
  fit(options_);
  for (const auto& [name, weight] : model::ModelFile::load(options_.output).weights) {
    EXPECT_EQ(values_of(weight) != values_of(before.weights.at(name)), name.starts_with(model::kCommitPrefix)) << name;
  }
}

TEST_F(Training, TrainsOnlyTheTopLayersOfAPretrainedEncoder) {
  const model::ModelFile source = random_model(with_tiny_roberta(small_config()));
  model::Safetensors encoder;
  for (const auto& [name, weight] : source.weights) {
    if (name.starts_with(model::kRobertaPrefix))
      encoder.tensors[name.substr(std::strlen(model::kRobertaPrefix))] = weight;
  }
  write_file(folder_ / "model.safetensors", encoder.serialize());
  write_file(folder_ / "vocab.json", source.vocabulary);
  write_file(folder_ / "merges.txt", source.merges);
  write_file(folder_ / "config.json", R"({"model_type": "roberta", "hidden_act": "gelu", "num_hidden_layers": 2,
      "hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 12, "vocab_size": 264, "pad_token_id": 1,
      "max_position_embeddings": 18, "type_vocab_size": 1, "layer_norm_eps": 1e-05})");
  settings_.network.encoder.tokens = 16;
  settings_.pretrained = {folder_, 1, 1e-3F};
  fit(options_);
  const model::ModelFile trained = model::ModelFile::load(options_.output);
  for (const auto& [name, weight] : encoder.tensors) {
    const bool changed = values_of(weight) != values_of(trained.weights.at(model::kRobertaPrefix + name));
    EXPECT_EQ(changed, name.starts_with("encoder.layer.1.")) << name;
  }
  EXPECT_GT(model::Model::load(options_.output, names_of()).score(planted_example(1).sample, model::Kind::kBug).none,
            0);

  encoder.tensors.erase("embeddings.LayerNorm.bias");
  write_file(folder_ / "model.safetensors", encoder.serialize());
  EXPECT_THAT([&] { fit(options_); }, ThrowsMessage<Error>(HasSubstr("LayerNorm.bias' is missing")));
}

TEST_F(Training, ScoresEachCaseOnceOverTheFoldsAndExcludedProjectsApart) {
  options_.folds = 3;
  settings_.sampling.exclude_projects = {"project1"};
  const auto tallies = fit(options_);
  ASSERT_THAT(tallies, ElementsAre(Key("cross-validation"), Key("excluded")));
  EXPECT_THAT(tallies[0].second.json(), StartsWith(R"({"cases": 32,)"));
  EXPECT_THAT(tallies[1].second.json(), StartsWith(R"({"cases": 16,)"));
}

TEST_F(Training, FoldsByProjectLeaveOutAllOfAProjectsExamples) {
  write_examples(folder_ / "train", planted(100, 30));
  write_examples(folder_ / "rare", planted(200, 9));
  options_.by_project = {folder_ / "rare"};
  options_.folds = 3;
  options_.output.clear();
  const auto tallies = fit(options_);
  ASSERT_EQ(tallies.size(), 1);
  EXPECT_EQ(tallies[0].second.cases(), 9);
  EXPECT_THAT(log_, Contains("fold 1/3: training on 26 examples"));
}

TEST_F(Training, CalibratesOnlyTheKindsThatItHasUnseenExamplesOf) {
  std::vector<model::Example> unseen = planted(200, 30);
  for (model::Example& example : unseen) example.is_vulnerability = true;
  write_examples(folder_ / "unseen", unseen);
  options_.validation = {folder_ / "unseen"};
  options_.calibrates = true;
  fit(options_);
  const ModelFile file = ModelFile::load(options_.output);
  EXPECT_NE(file.calibrations[static_cast<size_t>(Kind::kVulnerability)].temperature, 1);
  EXPECT_EQ(file.calibrations[static_cast<size_t>(Kind::kBug)].temperature, 1);
}

TEST_F(Training, TheShortlistWeighsTheFeatureThatTellsTheAnswer) {
  std::vector<model::Example> examples;
  for (int seed = 0; seed < 200; ++seed) {
    model::Example& example = examples.emplace_back(planted_example(seed, {.candidates = 60}));
    example.sample.features.clear();
    example.sample.lines.clear();
    for (evidence::CandidateInput& candidate : example.sample.candidates) candidate.links.clear();
    for (const int right : example.inducing) example.sample.candidates[right].features[1] = -3;
  }
  write_examples(folder_ / "all", examples, {.candidate = names_of().candidate});
  std::istringstream text(fit_shortlist({folder_ / "all"}));
  std::map<std::string, double> weights;
  for (std::string name; text >> name;) text >> weights[name];
  EXPECT_LT(weights.at("b.candidate1"), -3 * std::abs(weights.at("a.candidate0")));
  EXPECT_THROW(fit_shortlist({folder_ / "train"}), Misuse);
  for (model::Example& example : examples) example.inducing.clear();
  write_examples(folder_ / "all", examples, {.candidate = names_of().candidate});
  EXPECT_THROW(fit_shortlist({folder_ / "all"}), Error);
}

TEST_F(Training, CapsEachProjectInAnEpochAndWeightsOldCases) {
  const model::ModelFile file = random_model();
  CaseStore store(file);
  const Cases cases = store.load(options_.graphs);
  model::Random random(1);
  std::map<std::string, int> drawn;
  for (const int index : draw_epoch(cases, {.project_cap = 5}, random)) ++drawn[cases[index]->project];
  EXPECT_THAT(drawn, ElementsAre(Pair("project0", 5), Pair("project1", 5), Pair("project2", 5)));
  EXPECT_FLOAT_EQ(case_weight(*cases[0], {.old_weight = 3, .old_days = 2 * cases[0]->age_days}), 2);
}

TEST_F(Training, CalibrationTakesOnlyOldFlawsFromTheFurtherFiles) {
  std::vector<model::Example> examples = planted(0, 40);
  for (size_t i = 0; i < examples.size(); ++i) examples[i].age_days = i < 10 ? 1000 : 100;
  write_examples(folder_ / "train", examples);
  write_file(folder_ / "model", random_model().serialize());
  CalibrateOptions options{folder_ / "model", folder_ / "out", options_.graphs, model::Kind::kBug};
  options.old_graphs = options_.graphs;
  EXPECT_EQ(calibrate(options).before.cases(), 50);
}

TEST_F(Training, CalibrationRecoversTheShiftThatDrewTheAnswers) {
  model::ModelFile file = random_model();
  const model::Calibration truth{0.25, 1, {"b.candidate1"}, {2}};
  file.calibrations[0] = truth;
  const model::Model oracle = model::Model::parse(file.serialize(), names_of());
  std::vector<model::Example> examples = planted(0, 1500);
  model::Random random(1);
  for (model::Example& example : examples) {
    const model::Scores scores = oracle.score(example.sample, model::Kind::kVulnerability);
    example.inducing.clear();
    float left = random.unit();
    for (int i = 0; i < scores.candidates.size() && example.inducing.empty(); ++i) {
      left -= scores.candidates[i];
      if (left < 0) example.inducing = {i};
    }
  }
  write_examples(folder_ / "train", examples);
  write_file(folder_ / "model", file.serialize());

  const CalibrateOutcome outcome =
      calibrate({folder_ / "model", folder_ / "out", options_.graphs, model::Kind::kBug, truth.features, 0.1F});
  EXPECT_GT(outcome.cross_validated.hit_rate(1), outcome.before.hit_rate(1));
  const auto stored = model::ModelFile::load(folder_ / "out").calibrations;
  EXPECT_NEAR(stored[1].temperature, truth.temperature, 0.05);
  EXPECT_NEAR(stored[1].none_bias, truth.none_bias, 0.3);
  EXPECT_THAT(stored[1].shifts, ElementsAre(FloatNear(2, 0.3)));
  EXPECT_EQ(stored[0].shifts, truth.shifts);
}

TEST_F(Training, TheProgramTellsSuccessFailureAndMisuseApart) {
  const auto run = [&](const std::string& arguments) {
    const std::string command =
        fmt::format("cd '{}' && '{}' {} >out 2>err", folder_.string(), TRACEVIC_TRAIN, arguments);
    const int status = std::system(command.c_str());
    return WEXITSTATUS(status);
  };
  write_file(folder_ / "a.toml", "lines.epochs = 1\ncommits.epochs = 1\n");
  EXPECT_EQ(run("fit a.toml --validate train train -o model --set commits.members=1 --threads 1"), 0);
  EXPECT_THAT(read_file(folder_ / "out"), StartsWith("{\n  \"train\": {\"cases\": 48, \"hit@1\": "));
  EXPECT_THAT(read_file(folder_ / "err"), ContainsRegex("commits epoch 1/1 .* train hit@1"));
  EXPECT_EQ(run("calibrate model --kind bug train -o model --threads 1"), 0);
  EXPECT_EQ(run("fit a.toml a.toml -o model"), 1);
  EXPECT_EQ(read_file(folder_ / "err"),
            "error: a.toml is not a graph file\nhint: write it again with `tracevic extract`\n");
  EXPECT_EQ(run("fit a.toml train -o model --set width=1"), 2);
  EXPECT_EQ(run("fit a.toml"), 2);
}

}  // namespace
}  // namespace tracevic::train
