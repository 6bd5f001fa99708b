#pragma once

// Fits a model that gives each choice of a case a weighted sum of its terms, and then takes the softmax. Calibration
// and the shortlist are both such models.

#include <Eigen/Core>

#include <vector>

namespace tracevic::train {

/// One case: a row of terms for each choice, and a 1 for each right one.
struct Choices {
  Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> terms;
  Eigen::ArrayXd right;
};

/// Maximises the likelihood of the right choices, less `l2` / 2 times the squared distance from `start`. No weight
/// falls below its value in `least`.
Eigen::VectorXd fit_weights(const std::vector<Choices>& cases, const Eigen::VectorXd& start,
                            const Eigen::VectorXd& least, double l2);

}  // namespace tracevic::train
