#include "train/shortlist.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/error.h"
#include "model/graph_file.h"
#include "train/linear_choice.h"

namespace tracevic::train {
namespace {

constexpr double kPullToZero = 1;
// The inducing commit need not come first, so it is fitted as if it had to beat only one in so many of the others.
constexpr double kRivals = 200;

Choices choices_of(const model::Example& example, int features) {
  const auto rows = static_cast<int>(example.sample.candidates.size());
  Choices choices{decltype(Choices::terms)(rows, features), Eigen::ArrayXd::Zero(rows), std::log(kRivals)};
  for (int row = 0; row < rows; ++row)
    std::ranges::copy(example.sample.candidates[row].features, choices.terms.row(row).data());
  for (const int row : example.inducing) choices.right[row] = 1;
  return choices;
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
  if (cases.empty()) throw Error("no example has its inducing commit among its candidates");
  const Eigen::VectorXd weights =
      fit_weights(cases, Eigen::VectorXd::Zero(features),
                  Eigen::VectorXd::Constant(features, std::numeric_limits<double>::lowest()), kPullToZero);
  std::string text;
  for (int i = 0; i < features; ++i) text += fmt::format("{}\t{:.3f}\n", names.candidate[i], weights[i]);
  return text;
}

}  // namespace tracevic::train
