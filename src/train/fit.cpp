#include "train/fit.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "model/eigen_ops.h"
#include "model/model_file.h"
#include "model/roberta.h"
#include "train/calibrate.h"

namespace tracevic::train {
namespace {

evidence::FeatureNames without_groups(evidence::FeatureNames names, const std::vector<std::string>& groups) {
  for (const std::string& group : groups) {
    size_t removed = 0;
    for (const auto part : model::kPartFeatures) {
      removed += std::erase_if(names.*part, [&](const std::string& name) { return name.starts_with(group + "."); });
    }
    if (removed == 0) throw Misuse(fmt::format("no feature is in the group '{}'", group));
  }
  return names;
}

void read_sizes(std::string_view text, model::NetworkConfig& config) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  const auto says = [&](const char* key, const char* value) { return json.contains(key) && json[key] == value; };
  if (!says("model_type", "roberta") || !says("hidden_act", "gelu")) {
    throw DamagedData("config.json does not describe a RoBERTa model with GELU");
  }
  auto sizes = nlohmann::json::object();
  for (const model::Field& field : config.stored_fields()) {
    if (!field.key.starts_with(model::kRobertaPrefix)) continue;
    const std::string key = field.key.substr(std::string_view(model::kRobertaPrefix).size());
    if (!json.contains(key)) throw DamagedData(fmt::format("config.json lacks '{}'", key));
    sizes[field.key] = json[key];
  }
  model::fields_from_json(config.stored_fields(), sizes.dump());
  config.check();
}

/// Moves the excluded projects' cases from training to a validation set of their own.
void exclude_projects(const std::vector<std::string>& projects, TrainingData& data) {
  if (projects.empty()) return;
  Cases& excluded = data.validation.emplace_back(NamedCases{"excluded"}).cases;
  for (const std::string& project : projects) {
    const auto belongs = [&](const Case* item) { return item->project == project; };
    std::ranges::copy_if(data.training, std::back_inserter(excluded), belongs);
    if (std::erase_if(data.training, belongs) == 0)
      throw Misuse(fmt::format("no example is of the project '{}'", project));
  }
}

/// Gives each project of these sets a fold, so that the folds are about equally large.
std::map<std::string, int> deal_projects(const std::vector<NamedCases>& sets, int folds) {
  std::map<std::string, int> counts;
  for (const NamedCases& set : sets) {
    for (const Case* item : set.cases) ++counts[item->project];
  }
  std::vector<std::pair<std::string, int>> projects(counts.begin(), counts.end());
  std::ranges::stable_sort(projects, std::greater(), &std::pair<std::string, int>::second);
  std::vector<int> sizes(folds);
  std::map<std::string, int> dealt;
  for (const auto& [project, count] : projects) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += count;
    dealt[project] = static_cast<int>(smallest - sizes.begin());
  }
  return dealt;
}

class Fit {
 public:
  explicit Fit(const FitOptions& options)
      : options_(options),
        settings_(options.settings),
        start_(options.from.empty() ? blank_model(settings_, model::GraphFileReader(options.graphs.at(0)).names())
                                    : model::ModelFile::load(options.from)),
        store_(start_) {
    settings_.network = start_.config;
    data_.training = store_.load(options.graphs);
    for (const auto& path : options.by_project) {
      const Cases& cases = by_project_.emplace_back(NamedCases{path.string(), store_.load({path})}).cases;
      data_.training.insert(data_.training.end(), cases.begin(), cases.end());
    }
    fingerprint_ = hash_mix(store_.checksum(), hash_text(model::fields_to_json(settings_.fields()) + start_.checksum));
    for (const auto& path : options.validation) data_.validation.push_back({path.string(), store_.load({path})});
    exclude_projects(settings_.sampling.exclude_projects, data_);
  }

  std::vector<std::pair<std::string, Tally>> run() {
    options_.log(fmt::format("training on {} examples ({})", data_.training.size(),
                             options_.device.cuda ? "CUDA" : fmt::format("CPU threads: {}", options_.device.threads)));
    if (options_.folds > 0) cross_validate();
    std::array<model::Calibration, 2> calibrations;
    calibrations.fill({.temperature = settings_.loss.temperature});
    if (!options_.output.empty()) {
      AtomicFile output(options_.output);
      model::ModelFile model = train_on(data_, "");
      for (const NamedCases& set : data_.validation) predict(model, set);
      if (options_.calibrates) calibrations = model.calibrations = calibrate_kinds();
      model.training = model::fields_to_json(settings_.fields());
      output.write(model.serialize());
      output.commit();
    }
    std::vector<std::pair<std::string, Tally>> tallies;
    for (const auto& [name, predictions] : predictions_) {
      Tally& tally = tallies.emplace_back(name, Tally()).second;
      for (const Prediction& one : predictions)
        add_prediction(tally, one, calibrations.at(static_cast<size_t>(one.item->kind)), start_.names);
    }
    for (const std::filesystem::path& checkpoint : checkpoints_) std::filesystem::remove(checkpoint);
    return tallies;
  }

 private:
  void cross_validate() {
    const std::map<std::string, int> projects = deal_projects(by_project_, options_.folds);
    const auto is_in_fold = [&](const Case* item, int fold) {
      if (by_project_.empty()) return fold_of(*item, options_.folds) == fold;
      return projects.contains(item->project) && projects.at(item->project) == fold;
    };
    for (int fold = 0; fold < options_.folds; ++fold) {
      TrainingData part{data_.training, data_.validation};
      std::erase_if(part.training, [&](const Case* item) { return is_in_fold(item, fold); });
      options_.log(fmt::format("fold {}/{}: training on {} examples", fold + 1, options_.folds, part.training.size()));
      std::vector<NamedCases> held_out =
          by_project_.empty() ? std::vector<NamedCases>{{"cross-validation", data_.training}} : by_project_;
      for (NamedCases& set : held_out)
        std::erase_if(set.cases, [&](const Case* item) { return !is_in_fold(item, fold); });
      part.validation.insert(part.validation.end(), held_out.begin(), held_out.end());
      const model::ModelFile model = train_on(part, fmt::format(".fold{}of{}", fold + 1, options_.folds));
      for (const NamedCases& set : held_out) predict(model, set);
    }
  }

  /// Each kind on all its examples that were predicted by a model that had not seen them.
  std::array<model::Calibration, 2> calibrate_kinds() const {
    std::array<model::Calibration, 2> calibrations = start_.calibrations;
    for (size_t kind = 0; kind < calibrations.size(); ++kind) {
      std::vector<Prediction> own;
      for (const auto& [name, predictions] : predictions_) {
        std::ranges::copy_if(predictions, std::back_inserter(own),
                             [&](const Prediction& one) { return one.item->kind == static_cast<model::Kind>(kind); });
      }
      if (own.empty()) continue;
      calibrations[kind] = fit_calibration(own, calibrations[kind].features, start_.names, kPullToNoCalibration);
      options_.log(model::fields_to_json(calibrations[kind].fields()));
    }
    return calibrations;
  }

  model::ModelFile train_on(const TrainingData& data, const std::string& suffix) {
    model::ModelFile start = start_;
    if (options_.from.empty()) start.weights.merge(model::Scaling(inputs_of(data.training), start.names).weights());
    TrainerOptions trainer{options_.device, {}, fingerprint_, options_.log};
    if (!options_.output.empty()) {
      trainer.checkpoint = checkpoints_.emplace_back(options_.output.string() + suffix + ".checkpoint");
    }
    return train(std::move(start), settings_, data, trainer);
  }

  void predict(const model::ModelFile& file, const NamedCases& set) {
    auto known = std::ranges::find(predictions_, set.name, [](const auto& item) { return item.first; });
    if (known == predictions_.end()) known = predictions_.emplace(known, set.name, std::vector<Prediction>());
    std::ranges::move(TorchModel(file, 0, options_.device).predict(set.cases), std::back_inserter(known->second));
  }

  const FitOptions& options_;
  Settings settings_;
  model::ModelFile start_;
  CaseStore store_;
  TrainingData data_;
  std::vector<NamedCases> by_project_;
  std::vector<std::pair<std::string, std::vector<Prediction>>> predictions_;  // By set, each of unseen examples.
  uint64_t fingerprint_;
  std::vector<std::filesystem::path> checkpoints_;
};

}  // namespace

model::ModelFile blank_model(const Settings& settings, const evidence::FeatureNames& offered) {
  model::ModelFile model{settings.network, without_groups(offered, settings.network.inputs.without_groups)};
  model.config.check();
  if (!settings.pretrained.folder.empty()) load_pretrained(settings.pretrained.folder, model);
  for (model::Calibration& calibration : model.calibrations) {
    calibration.temperature = settings.loss.temperature;
    for (const std::string& feature : settings.calibration_features) {
      // A feature whose group is left out is simply not used; one that does not exist is refused below.
      const bool left_out =
          std::ranges::count(offered.candidate, feature) > std::ranges::count(model.names.candidate, feature);
      if (!left_out) calibration.features.push_back(feature);
    }
    calibration.shifts.resize(calibration.features.size());
    calibration.check(model.names);
  }
  return model;
}

void load_pretrained(const std::filesystem::path& folder, model::ModelFile& model) {
  try {
    read_sizes(read_file(folder / "config.json"), model.config);
    model.vocabulary = read_file(folder / "vocab.json");
    model.merges = read_file(folder / "merges.txt");
    const auto bytes = std::make_shared<const std::string>(read_file(folder / "model.safetensors"));
    // The names have the prefix if the encoder was saved under a task's head, and lack it if it was saved alone.
    for (const auto& [name, tensor] : model::Safetensors::parse(*bytes, bytes).tensors) {
      model.weights[name.starts_with(model::kRobertaPrefix) ? name : model::kRobertaPrefix + name] = tensor;
    }
    // Training would draw a missing weight at random, whereas this back end refuses it.
    model::EigenOps ops(model.weights);
    model::run_roberta(ops, model.config.roberta, {});
  } catch (const Misuse&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use the encoder in {}: {}", folder.string(), error.what()),
                "the folder needs config.json, vocab.json, merges.txt and a 32-bit model.safetensors");
  }
}

std::vector<std::pair<std::string, Tally>> fit(const FitOptions& options) {
  return Fit(options).run();
}

}  // namespace tracevic::train
