#include "dataset/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "dataset/tally.h"

namespace tracevic {
namespace {

constexpr double kTail = 0.025;

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

/// The figures of `sum`. Which there are depends only on `all`, so that each resample has the same.
std::vector<Figure> figures_of(const CaseTally& sum, const CaseTally& all) {
  std::vector<Figure> figures{{"cases", sum.cases, true}, {"answered", sum.answered, true}};
  const auto add_match = [&](const std::string& name, const CaseTally::Match& match) {
    const double precision = ratio(match.right, match.predicted);
    const double recall = ratio(match.found, match.truths);
    figures.push_back({name + "/precision", precision});
    figures.push_back({name + "/recall", recall});
    figures.push_back({name + "/f1", ratio(2 * precision * recall, precision + recall)});
    figures.push_back({name + "/f2", ratio(5 * precision * recall, 4 * precision + recall)});
  };
  for (size_t i = 0; i < sum.hits.size(); ++i) {
    const size_t depth = CaseTally::kHitDepths[i];
    figures.push_back({depth == SIZE_MAX ? "hit@any" : fmt::format("hit@{}", depth), ratio(sum.hits[i], sum.cases)});
  }
  for (size_t i = 0; i < sum.top.size(); ++i) add_match(fmt::format("top{}", i + 1), sum.top[i]);
  add_match("selected", sum.selected);
  if (all.with_probability > 0) {
    double error = 0;
    for (const double bin : sum.overconfidence) error += std::abs(bin);
    figures.push_back({"calibration_error", ratio(error, sum.with_probability)});
    figures.push_back({"sure_share", ratio(sum.sure, sum.cases)});
    figures.push_back({"sure_precision", ratio(sum.sure_and_right, sum.sure)});
  }
  if (all.with_lines > 0) {
    for (size_t i = 0; i < sum.line_hits.size(); ++i)
      figures.push_back({fmt::format("lines/hit@{}", i + 1), ratio(sum.line_hits[i], sum.cases)});
    for (size_t i = 0; i < sum.top_lines.size(); ++i) add_match(fmt::format("lines/top{}", i + 1), sum.top_lines[i]);
  }
  if (all.with_releases > 0 && all.release_cases > 0) {
    figures.push_back({"releases/cases", sum.release_cases, true});
    figures.push_back({"releases/exact", ratio(sum.exact_releases, sum.release_cases)});
    add_match("releases", sum.releases);
  }
  return figures;
}

void add_intervals(std::vector<Figure>& figures, std::span<const CaseTally> tallies, const CaseTally& all,
                   const EvalOptions& options) {
  // The engine's output is standard, and that of the distributions is not.
  std::mt19937_64 random(options.seed);
  std::vector<std::vector<double>> values(figures.size());
  for (int round = 0; round < options.resamples; ++round) {
    CaseTally sum;
    for (size_t drawn = 0; drawn < tallies.size(); ++drawn) sum += tallies[random() % tallies.size()];
    const std::vector<Figure> resampled = figures_of(sum, all);
    for (size_t i = 0; i < figures.size(); ++i) values[i].push_back(resampled[i].value);
  }
  const auto outside = static_cast<size_t>(kTail * options.resamples);
  for (size_t i = 0; i < figures.size(); ++i) {
    std::ranges::sort(values[i]);
    if (!figures[i].is_count) figures[i].interval = {values[i][outside], values[i].rbegin()[outside]};
  }
}

}  // namespace

std::vector<Figure> evaluate(std::span<const Case* const> cases, const Answers& answers, const EvalOptions& options) {
  const Answer none;
  std::vector<CaseTally> tallies;
  CaseTally all;
  for (const Case* one : cases) {
    const auto answer = answers.find(one->id);
    all += tallies.emplace_back(tally_case(*one, answer == answers.end() ? none : answer->second, options));
  }
  std::vector<Figure> figures = figures_of(all, all);
  if (options.resamples > 0) add_intervals(figures, tallies, all, options);
  return figures;
}

}  // namespace tracevic
