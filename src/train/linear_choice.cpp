#include "train/linear_choice.h"

#include <Eigen/Cholesky>

#include <limits>

namespace tracevic::train {
namespace {

constexpr int kMostSteps = 100;
constexpr double kLeastStep = 1e-4;
constexpr double kLeastCurvingProbability = 1e-3;  // Most choices of a long list are less likely, and cost most time.

/// The penalised loss at one point, with what a step of Fisher scoring needs.
struct Point {
  Point(const std::vector<Choices>& cases, Eigen::VectorXd at, const Eigen::VectorXd& start, double l2)
      : weights(std::move(at)),
        gradient(l2 * (weights - start)),
        curvature(l2 * Eigen::MatrixXd::Identity(weights.size(), weights.size())),
        loss(l2 / 2 * (weights - start).squaredNorm()) {
    for (const Choices& choices : cases) {
      const Eigen::MatrixXd terms = choices.terms.cast<double>().transpose();  // A column for each choice.
      const Eigen::ArrayXd logits = terms.transpose().lazyProduct(weights);
      Eigen::ArrayXd probabilities = (logits - logits.maxCoeff()).exp().max(std::numeric_limits<double>::min());
      probabilities /= probabilities.sum();
      const double mass = (probabilities * choices.right).sum();
      loss -= std::log(mass);
      const Eigen::VectorXd mean = terms.lazyProduct(probabilities.matrix());
      for (int choice = 0; choice < logits.size(); ++choice) {
        if (choices.right[choice] == 0 && probabilities[choice] < kLeastCurvingProbability) continue;
        const Eigen::VectorXd centred = terms.col(choice) - mean;
        gradient -= probabilities[choice] * choices.right[choice] / mass * centred;
        curvature += (probabilities[choice] * centred).lazyProduct(centred.transpose());
      }
    }
  }

  Eigen::VectorXd weights, gradient;
  Eigen::MatrixXd curvature;
  double loss;
};

}  // namespace

Eigen::VectorXd fit_weights(const std::vector<Choices>& cases, const Eigen::VectorXd& start,
                            const Eigen::VectorXd& least, double l2) {
  Point best(cases, start, start, l2);
  double stride = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    const Eigen::VectorXd next = (best.weights - stride * best.curvature.ldlt().solve(best.gradient)).cwiseMax(least);
    if ((next - best.weights).norm() < kLeastStep) break;
    Point tried(cases, next, start, l2);
    stride = tried.loss < best.loss ? std::min(1.0, 2 * stride) : stride / 4;
    if (tried.loss < best.loss) best = std::move(tried);
  }
  return best.weights;
}

}  // namespace tracevic::train
