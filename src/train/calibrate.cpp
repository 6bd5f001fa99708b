#include "train/calibrate.h"

#include <Eigen/Cholesky>

namespace tracevic::train {
namespace {

// The parameters are the inverse temperature, the bias of "none", then the shifts: a logit is linear in them.
constexpr int kFirstShift = 2;
constexpr float kOldDays = 730;
constexpr int kMostSteps = 100;
constexpr double kLeastSharpness = 0.01;

/// One case: a row of terms for each choice, and a 1 for each right one.
struct Choices {
  Eigen::MatrixXd terms;
  Eigen::ArrayXd right;
};

Choices choices_of(const Prediction& prediction, const model::Calibration& calibration,
                   const evidence::FeatureNames& names) {
  const model::Matrix values = calibration.feature_values(names, prediction.item->input, prediction.candidates);
  const std::vector<bool> right = prediction.item->right_choices(prediction.candidates);
  Choices choices{Eigen::MatrixXd(values.rows(), kFirstShift + values.columns()), Eigen::ArrayXd(values.rows())};
  for (int row = 0; row < values.rows(); ++row) {
    choices.terms(row, 0) = prediction.logits[row];
    choices.terms(row, 1) = row + 1 == values.rows() ? 1 : 0;
    for (int i = 0; i < values.columns(); ++i) choices.terms(row, kFirstShift + i) = values.row(row)[i];
    choices.right[row] = right[row] ? 1 : 0;
  }
  return choices;
}

/// The penalised loss at one point, with what a step of Fisher scoring needs.
struct Point {
  Point(const std::vector<Choices>& cases, Eigen::VectorXd at, double l2) : parameters(std::move(at)) {
    const Eigen::VectorXd distance = parameters - Eigen::VectorXd::Unit(parameters.size(), 0);
    loss = l2 / 2 * distance.squaredNorm();
    gradient = l2 * distance;
    curvature = l2 * Eigen::MatrixXd::Identity(parameters.size(), parameters.size());
    for (const Choices& choices : cases) {
      const Eigen::ArrayXd logits = choices.terms.lazyProduct(parameters);
      Eigen::ArrayXd probabilities = (logits - logits.maxCoeff()).exp().max(std::numeric_limits<double>::min());
      probabilities /= probabilities.sum();
      const double mass = (probabilities * choices.right).sum();
      loss -= std::log(mass);
      const Eigen::VectorXd mean = choices.terms.transpose().lazyProduct(probabilities.matrix());
      for (int row = 0; row < logits.size(); ++row) {
        const Eigen::VectorXd centred = choices.terms.row(row).transpose() - mean;
        gradient -= probabilities[row] * choices.right[row] / mass * centred;
        curvature += probabilities[row] * centred.lazyProduct(centred.transpose());
      }
    }
  }

  Eigen::VectorXd parameters, gradient;
  Eigen::MatrixXd curvature;
  double loss;
};

}  // namespace

model::Calibration fit_calibration(const std::vector<Prediction>& predictions, const std::vector<std::string>& features,
                                   const evidence::FeatureNames& names, float l2) {
  model::Calibration calibration{.features = features, .shifts = std::vector<float>(features.size())};
  calibration.check(names);
  std::vector<Choices> cases;
  cases.reserve(predictions.size());
  for (const Prediction& prediction : predictions) cases.push_back(choices_of(prediction, calibration, names));

  Point best(cases, Eigen::VectorXd::Unit(kFirstShift + std::ssize(features), 0), l2);
  double stride = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    Eigen::VectorXd next = best.parameters - stride * best.curvature.ldlt().solve(best.gradient);
    next[0] = std::max(next[0], kLeastSharpness);
    if ((next - best.parameters).norm() < 1e-5) break;
    Point tried(cases, next, l2);
    stride = tried.loss < best.loss ? 1 : stride / 2;
    if (tried.loss < best.loss) best = std::move(tried);
  }
  calibration.temperature = 1 / best.parameters[0];
  calibration.none_bias = best.parameters[1];
  std::copy(best.parameters.begin() + kFirstShift, best.parameters.end(), calibration.shifts.begin());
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
