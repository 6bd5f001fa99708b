#include "train/shortlist.h"

#include <fmt/core.h>

#include <limits>
#include <numeric>

#include "base/error.h"
#include "base/keep_best.h"
#include "model/graph_file.h"
#include "train/linear_choice.h"

namespace tracevic::train {
namespace {

constexpr double kPullToZero = 3;
constexpr size_t kLeaders = 24;
constexpr int kRounds = 2;

Choices choices_of(const model::Example& example, int features) {
  const auto rows = static_cast<int>(example.sample.candidates.size());
  Choices choices{decltype(Choices::terms)(rows, features), Eigen::ArrayXd::Zero(rows)};
  for (int row = 0; row < rows; ++row)
    std::ranges::copy(example.sample.candidates[row].features, choices.terms.row(row).data());
  for (const int row : example.inducing) choices.right[row] = 1;
  return choices;
}

/// The inducing commit need not come first. The wrong candidates that score best are on the shortlist anyway, so it is
/// fitted only against the others.
Choices without_leaders(const Choices& choices, const Eigen::VectorXd& weights) {
  const Eigen::VectorXf scores = choices.terms.lazyProduct(weights.cast<float>());
  std::vector<int> rows(scores.size());
  std::iota(rows.begin(), rows.end(), 0);
  keep_best(rows, rows.size(), [&](int row) { return scores[row]; });
  size_t leaders = 0;
  std::erase_if(rows, [&](int row) { return choices.right[row] == 0 && ++leaders <= kLeaders; });
  return {choices.terms(rows, Eigen::all), choices.right(rows)};
}

}  // namespace

std::string fit_shortlist(const std::vector<std::filesystem::path>& graphs) {
  const evidence::FeatureNames names = model::GraphFileReader(graphs.at(0)).names();
  const auto features = static_cast<int>(names.candidate.size());
  std::vector<Choices> cases;
  for (const std::filesystem::path& path : graphs) {
    model::GraphFileReader file(path);
    if (!file.names().line.empty() || file.names() != names)
      throw Misuse(fmt::format("{} is not from this release's `tracevic extract --all-candidates`", path.string()));
    while (const std::optional<model::Example> example = file.next()) {
      if (!example->inducing.empty()) cases.push_back(choices_of(*example, features));
    }
  }
  const auto has_rivals = [](const Choices& choices) { return (choices.right == 0).count() > kLeaders; };
  if (std::ranges::none_of(cases, has_rivals))
    throw Error(fmt::format("no example has its inducing commit among more than {} other candidates", kLeaders));
  const Eigen::VectorXd least = Eigen::VectorXd::Constant(features, std::numeric_limits<double>::lowest());
  Eigen::VectorXd weights = fit_weights(cases, Eigen::VectorXd::Zero(features), least, kPullToZero);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Choices> rest;
    rest.reserve(cases.size());
    for (const Choices& choices : cases) rest.push_back(without_leaders(choices, weights));
    weights = fit_weights(rest, Eigen::VectorXd::Zero(features), least, kPullToZero);
  }
  std::string text;
  for (int i = 0; i < features; ++i) text += fmt::format("{}\t{:.3f}\n", names.candidate[i], weights[i]);
  return text;
}

}  // namespace tracevic::train
