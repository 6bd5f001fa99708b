#include "train/calibrate.h"

#include <limits>

#include "train/linear_choice.h"

namespace tracevic::train {
namespace {

// The parameters are the inverse temperature, the bias of "none", then the shifts: a logit is linear in them.
constexpr int kFirstShift = 2;
constexpr float kOldDays = 730;
constexpr double kLeastSharpness = 0.01;

Choices choices_of(const Prediction& prediction, const model::Calibration& calibration,
                   const evidence::FeatureNames& names) {
  const model::Matrix values = calibration.feature_values(names, prediction.item->input, prediction.candidates);
  const std::vector<bool> right = prediction.item->right_choices(prediction.candidates);
  Choices choices{decltype(Choices::terms)(values.rows(), kFirstShift + values.columns()),
                  Eigen::ArrayXd(values.rows())};
  for (int row = 0; row < values.rows(); ++row) {
    choices.terms(row, 0) = prediction.logits[row];
    choices.terms(row, 1) = row + 1 == values.rows() ? 1 : 0;
    for (int i = 0; i < values.columns(); ++i) choices.terms(row, kFirstShift + i) = values.row(row)[i];
    choices.right[row] = right[row] ? 1 : 0;
  }
  return choices;
}

}  // namespace

model::Calibration fit_calibration(const std::vector<Prediction>& predictions, const std::vector<std::string>& features,
                                   const evidence::FeatureNames& names, float l2) {
  model::Calibration calibration{.features = features, .shifts = std::vector<float>(features.size())};
  calibration.check(names);
  std::vector<Choices> cases;
  cases.reserve(predictions.size());
  for (const Prediction& prediction : predictions) cases.push_back(choices_of(prediction, calibration, names));

  const Eigen::VectorXd start = Eigen::VectorXd::Unit(kFirstShift + std::ssize(features), 0);
  Eigen::VectorXd least = Eigen::VectorXd::Constant(start.size(), std::numeric_limits<double>::lowest());
  least[0] = kLeastSharpness;
  const Eigen::VectorXd weights = fit_weights(cases, start, least, l2);
  calibration.temperature = 1 / weights[0];
  calibration.none_bias = weights[1];
  std::copy(weights.begin() + kFirstShift, weights.end(), calibration.shifts.begin());
  return calibration;
}

CalibrateOutcome calibrate(const CalibrateOptions& options) {
  model::ModelFile file = model::ModelFile::load(options.model);
  model::Calibration& stored = file.calibrations.at(static_cast<size_t>(options.kind));
  const std::vector<std::string> features = options.features.empty() ? stored.features : options.features;
  CaseStore store(file);
  Cases cases = store.load(options.graphs);
  std::ranges::copy_if(store.load(options.old_graphs), std::back_inserter(cases),
                       [](const Case* item) { return item->age_days >= kOldDays; });
  const std::vector<Prediction> predictions = TorchModel(file, 0, options.device).predict(cases);
  if (predictions.empty()) throw Error("there are no examples to calibrate on");

  CalibrateOutcome outcome{fit_calibration(predictions, features, file.names, options.l2)};
  for (int fold = 0; fold < options.folds; ++fold) {
    std::vector<Prediction> held_out;
    std::vector<Prediction> others;
    for (const Prediction& one : predictions)
      (fold_of(*one.item, options.folds) == fold ? held_out : others).push_back(one);
    const model::Calibration fitted = fit_calibration(others, features, file.names, options.l2);
    for (const Prediction& one : held_out) {
      add_prediction(outcome.before, one, stored, file.names);
      add_prediction(outcome.cross_validated, one, fitted, file.names);
    }
  }
  stored = outcome.calibration;
  write_file(options.output, file.serialize());
  return outcome;
}

}  // namespace tracevic::train
