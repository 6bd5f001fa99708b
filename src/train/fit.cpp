#include "train/fit.h"

#include <fmt/core.h>

#include "base/hash.h"
#include "train/start.h"

namespace tracevic::train {
namespace {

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
    fingerprint_ = hash_mix(store_.checksum(), hash_text(model::fields_to_json(settings_.fields()) + start_.checksum));
    for (const auto& path : options.validation) data_.validation.push_back({path.string(), store_.load({path})});
    exclude_projects(settings_.sampling.exclude_projects, data_);
  }

  std::vector<std::pair<std::string, Tally>> run() {
    options_.log(fmt::format("training on {} examples ({})", data_.training.size(),
                             options_.device.cuda ? "CUDA" : fmt::format("CPU threads: {}", options_.device.threads)));
    std::vector<std::pair<std::string, Tally>> tallies;
    if (options_.folds > 0) tallies.emplace_back("cross-validation", cross_validate());
    if (!options_.output.empty()) {
      AtomicFile output(options_.output);
      model::ModelFile model = train_on(data_, "");
      model.training = model::fields_to_json(settings_.fields());
      output.write(model.serialize());
      output.commit();
      for (const NamedCases& set : data_.validation)
        evaluate(model, set.cases, tallies.emplace_back(set.name, Tally()).second);
    }
    for (const std::filesystem::path& checkpoint : checkpoints_) std::filesystem::remove(checkpoint);
    return tallies;
  }

 private:
  Tally cross_validate() {
    Tally tally;
    for (int fold = 0; fold < options_.folds; ++fold) {
      options_.log(fmt::format("fold {}/{}", fold + 1, options_.folds));
      TrainingData part{{}, data_.validation};
      Cases& held_out = part.validation.emplace_back(NamedCases{"fold"}).cases;
      for (const Case* item : data_.training) {
        (fold_of(*item, options_.folds) == fold ? held_out : part.training).push_back(item);
      }
      evaluate(train_on(part, fmt::format(".fold{}of{}", fold + 1, options_.folds)), held_out, tally);
    }
    return tally;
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

  void evaluate(const model::ModelFile& file, const Cases& cases, Tally& tally) const {
    const model::Calibration as_trained{.temperature = settings_.loss.temperature};
    TorchModel model(file, 0, options_.device);
    for (const Prediction& prediction : model.predict(cases)) add_prediction(tally, prediction, as_trained);
  }

  const FitOptions& options_;
  Settings settings_;
  model::ModelFile start_;
  CaseStore store_;
  TrainingData data_;
  uint64_t fingerprint_;
  std::vector<std::filesystem::path> checkpoints_;
};

}  // namespace

std::vector<std::pair<std::string, Tally>> fit(const FitOptions& options) {
  return Fit(options).run();
}

}  // namespace tracevic::train
