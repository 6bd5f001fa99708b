#include "bisect/search.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <set>

#include "base/keep_best.h"

namespace tracevic::bisect {
namespace {

// At most 64 tests are compared, so that one pass over the graph, with a bit for each, weighs them all.
constexpr size_t kMostTried = 64;
constexpr size_t kHeaviest = 16;
constexpr int kEvenlySpaced = 24;
// A likely suspect and its parent must be tested in the end anyway, so a test there is worth a slightly worse split.
constexpr double kWorthOfConfirming = 0.25;

}  // namespace

Search::Search(std::vector<Commit> commits)
    : commits_(std::move(commits)), bad_(static_cast<int>(commits_.size()) - 1) {
  record(bad_, Result::kBad);
}

std::vector<bool> Search::ancestors_of(const std::vector<int>& tips) const {
  std::vector<bool> found(commits_.size());
  for (const int tip : tips) found[tip] = true;
  for (size_t commit = commits_.size(); commit-- > 0;) {
    if (!found[commit]) continue;
    for (const int parent : commits_[commit].parents) found[parent] = true;
  }
  return found;
}

void Search::record(int commit, Result result) {
  results_[commit] = result;
  if (result == Result::kBad) bad_ = commit;
  // A good commit that descends from the bad one had the flaw hidden or mended for a while, and clears nobody.
  std::vector<bool> descends(commits_.size());
  for (int later = bad_; later < std::ssize(commits_); ++later)
    descends[later] =
        later == bad_ || std::ranges::any_of(commits_[later].parents, [&](int it) { return descends[it]; });
  std::vector<int> good;
  for (const auto& [tested, outcome] : results_) {
    if (outcome == Result::kGood && !descends[tested]) good.push_back(tested);
  }
  const std::vector<bool> possible = ancestors_of({bad_}), cleared = ancestors_of(good);
  suspects_.clear();
  for (int suspect = 0; suspect <= bad_; ++suspect) {
    if (possible[suspect] && !cleared[suspect]) suspects_.push_back(suspect);
  }
}

std::vector<int> Search::suspects() const {
  std::vector<int> order(suspects_.rbegin(), suspects_.rend());
  keep_best(order, order.size(), [&](int commit) { return commits_[commit].weight; });
  return order;
}

bool Search::is_confirmed() const {
  return suspects_.size() == 1 && std::ranges::all_of(commits_[bad_].parents, [&](int parent) {
           return results_.contains(parent) && results_.at(parent) == Result::kGood;
         });
}

/// The heaviest untested suspects and their parents, and others at even steps of weight and of position.
std::vector<int> Search::worth_trying() const {
  std::vector<int> untested;
  std::ranges::copy_if(suspects_, std::back_inserter(untested), [&](int it) { return !results_.contains(it); });
  if (untested.size() <= kMostTried) return untested;
  std::set<int> chosen;
  const auto choose = [&](int commit) {
    if (chosen.size() < kMostTried && std::ranges::binary_search(untested, commit)) chosen.insert(commit);
  };
  double total = 0, passed = 0;
  for (const int commit : untested) total += commits_[commit].weight;
  for (const int commit : untested) {
    const int step = static_cast<int>(kEvenlySpaced * passed / total);
    passed += commits_[commit].weight;
    if (static_cast<int>(kEvenlySpaced * passed / total) > step) choose(commit);
  }
  for (size_t eighth = 1; eighth < 8; ++eighth) choose(untested[untested.size() * eighth / 8]);
  std::vector<int> heaviest = suspects_;
  keep_best(heaviest, kHeaviest, [&](int commit) { return commits_[commit].weight; });
  for (const int commit : heaviest) {
    choose(commit);
    for (const int parent : commits_[commit].parents) choose(parent);
  }
  return {chosen.begin(), chosen.end()};
}

/// A guess from 0 to 1. Revisions that do not build come in runs, so those near an untestable one are tried last.
double Search::testability(int commit) const {
  const auto above = results_.upper_bound(commit);
  const bool is_first = above == results_.begin();
  const int low = is_first ? -1 : std::prev(above)->first;
  const bool low_fails = !is_first && std::prev(above)->second == Result::kUntestable;
  const bool high_fails = above->second == Result::kUntestable;
  if (low_fails == high_fails) return low_fails ? 0.02 : 1;
  const double way_up = static_cast<double>(commit - low) / (above->first - low);
  return 0.2 + (is_first ? 0.3 : 0.8) * (low_fails ? way_up : 1 - way_up);
}

std::optional<int> Search::next() const {
  if (suspects_.size() == 1) {
    for (const int parent : commits_[bad_].parents) {
      if (!results_.contains(parent)) return parent;
    }
    return std::nullopt;
  }
  const std::vector<int> tried = worth_trying();
  if (tried.empty()) return std::nullopt;
  std::vector<uint64_t> leads_here(commits_.size());  // A bit for each of `tried` that descends from the commit.
  for (size_t i = 0; i < tried.size(); ++i) leads_here[tried[i]] = uint64_t{1} << i;
  std::vector<double> below(tried.size());
  std::vector<double> confirms(commits_.size());
  double total = 0;
  for (auto commit = suspects_.rbegin(); commit != suspects_.rend(); ++commit) {
    const auto& [parents, weight] = commits_[*commit];
    total += weight;
    confirms[*commit] += weight;
    for (uint64_t bits = leads_here[*commit]; bits != 0; bits &= bits - 1) below[std::countr_zero(bits)] += weight;
    for (const int parent : parents) {
      leads_here[parent] |= leads_here[*commit];
      confirms[parent] += weight;
    }
  }
  std::vector<size_t> order(tried.size());
  std::iota(order.begin(), order.end(), 0);
  keep_best(order, 1, [&](size_t i) {
    return (std::min(below[i], total - below[i]) + kWorthOfConfirming * confirms[tried[i]]) * testability(tried[i]);
  });
  return tried[order.front()];
}

}  // namespace tracevic::bisect
