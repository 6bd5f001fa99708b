#include "dataset/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/text.h"

namespace tracevic {
namespace {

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

}  // namespace

CaseTally& CaseTally::operator+=(const CaseTally& other) {
  using Counts = std::array<double, sizeof(CaseTally) / sizeof(double)>;
  Counts sum = std::bit_cast<Counts>(*this);
  std::ranges::transform(sum, std::bit_cast<Counts>(other), sum.begin(), std::plus());
  return *this = std::bit_cast<CaseTally>(sum);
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

}  // namespace tracevic
