#include "dataset/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace tracevic::dataset {
namespace {

constexpr double kTail = 0.025;

/// The counts behind the figures: of one case, or summed over several. It holds nothing but doubles.
struct CaseTally {
  static constexpr std::array<size_t, 4> kHitDepths{1, 3, 10, SIZE_MAX};
  static constexpr size_t kCutoffs = 3;
  static constexpr size_t kCalibrationBins = 5;

  /// Predicted items against true ones. `right` and `found` differ only for lines, of which several can lead to one
  /// commit and one to several.
  struct Match {
    double predicted = 0, right = 0, truths = 0, found = 0;
  };

  double cases = 0, answered = 0;
  std::array<double, kHitDepths.size()> hits{};
  std::array<Match, kCutoffs> top{};
  Match selected;

  double with_lines = 0;
  std::array<double, kCutoffs> line_hits{};
  std::array<Match, kCutoffs> top_lines{};

  double with_probability = 0, sure = 0, sure_and_right = 0;
  std::array<double, kCalibrationBins> overconfidence{};

  double with_releases = 0, release_cases = 0, exact_releases = 0;
  Match releases;

  CaseTally& operator+=(const CaseTally& other) {
    using Counts = std::array<double, sizeof(CaseTally) / sizeof(double)>;
    Counts sum = std::bit_cast<Counts>(*this);
    std::ranges::transform(sum, std::bit_cast<Counts>(other), sum.begin(), std::plus());
    return *this = std::bit_cast<CaseTally>(sum);
  }
};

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

constexpr double kSure = 0.9;

using Ids = std::span<const std::string>;

/// The commits that a case calls true. They and the answers may be shortened.
class Truth {
 public:
  void add(Ids labels) {
    for (const std::string& label : labels) {
      if (!holds(to_lower(label))) ids_.push_back(to_lower(label));
    }
  }
  bool holds(const std::string& id) const { return std::ranges::any_of(ids_, same_as(id)); }
  bool meets(Ids ids) const {
    return std::ranges::any_of(ids, [&](const std::string& id) { return holds(id); });
  }
  CaseTally::Match match(Ids ids) const {
    const double found = std::ranges::count_if(ids_, [&](auto& id) { return std::ranges::any_of(ids, same_as(id)); });
    return {static_cast<double>(std::set(ids.begin(), ids.end()).size()), found, static_cast<double>(ids_.size()),
            found};
  }

 private:
  static std::function<bool(const std::string&)> same_as(const std::string& id) {
    return [&id](const std::string& other) {
      return !id.empty() && !other.empty() && (id.starts_with(other) || other.starts_with(id));
    };
  }

  std::vector<std::string> ids_;
};

Ids first(Ids ids, size_t most) {
  return ids.first(std::min(most, ids.size()));
}

void tally_lines(const Truth& truth, const Answer& answer, CaseTally& tally) {
  tally.with_lines = answer.chains.empty() ? 0 : 1;
  std::vector<std::string> reached;
  double right = 0;
  for (size_t i = 0; i < CaseTally::kCutoffs; ++i) {
    if (i < answer.chains.size()) {
      reached.insert(reached.end(), answer.chains[i].begin(), answer.chains[i].end());
      right += truth.meets(answer.chains[i]) ? 1 : 0;
    }
    tally.top_lines[i] = truth.match(reached);
    tally.top_lines[i].predicted = static_cast<double>(std::min(i + 1, answer.chains.size()));
    tally.top_lines[i].right = right;
    tally.line_hits[i] = right > 0 ? 1 : 0;
  }
}

void tally_probability(double probability, double right, CaseTally& tally) {
  constexpr size_t kBins = CaseTally::kCalibrationBins;
  tally.with_probability = 1;
  tally.overconfidence[std::min(static_cast<size_t>(probability * kBins), kBins - 1)] = probability - right;
  tally.sure = probability >= kSure ? 1 : 0;
  tally.sure_and_right = tally.sure * right;
}

void tally_releases(const Case& one, const Answer& answer, const std::optional<KnownTags>& known, CaseTally& tally) {
  const std::set<std::string> truth(one.affected->begin(), one.affected->end());
  std::set<std::string> predicted;
  if (answer.affected) {
    if (known && !known->contains(one.repo)) throw Error(fmt::format("the list of tags has none for '{}'", one.repo));
    for (const std::string& tag : *answer.affected) {
      if (!known || known->at(one.repo).contains(tag)) predicted.insert(tag);
    }
  }
  const double found = std::ranges::count_if(truth, [&](const std::string& tag) { return predicted.contains(tag); });
  tally.release_cases = 1;
  tally.exact_releases = predicted == truth ? 1 : 0;
  tally.releases = {static_cast<double>(predicted.size()), found, static_cast<double>(truth.size()), found};
}

CaseTally tally_case(const Case& one, const Answer& answer, const EvalOptions& options) {
  Truth truth;
  truth.add(one.inducing);
  if (options.counts_rejected) truth.add(one.rejected);
  CaseTally tally{.cases = 1, .answered = answer.ranking.empty() ? 0.0 : 1.0};
  for (size_t i = 0; i < tally.hits.size(); ++i)
    tally.hits[i] = truth.meets(first(answer.ranking, CaseTally::kHitDepths[i])) ? 1 : 0;
  for (size_t i = 0; i < tally.top.size(); ++i) tally.top[i] = truth.match(first(answer.ranking, i + 1));
  tally.selected = truth.match(answer.selected);
  tally_lines(truth, answer, tally);
  if (answer.probability) tally_probability(*answer.probability, tally.hits[0], tally);
  tally.with_releases = answer.affected ? 1 : 0;
  if (one.affected) tally_releases(one, answer, options.known_tags, tally);
  return tally;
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

}  // namespace tracevic::dataset
