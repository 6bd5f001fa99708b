#include <bitset>
#include <cmath>
#include <map>

#include "evidence/candidate.h"

namespace tracevic::evidence {
namespace {

/// What one candidate did to one term.
struct Use {
  size_t candidate;
  int gain;
};

/// For each use of terms: when each was first used, and its weight.
using Births = std::array<std::vector<std::pair<int64_t, float>>, kTermUseNames.size()>;

/// The distinct lines of code that one side of the fix has and the other lacks, with their shares of its weight.
class FixLines {
 public:
  FixLines(const FixedCode& fix, const Side& (Delta::*own)() const, const Side& (Delta::*other)() const) {
    for (const auto& file : fix.files) {
      if (!file->delta) continue;
      const Lines& lines = (*file->delta.*own)().lines;
      for (int line = 0; line < std::min(lines.size(), kMost); ++line) {
        if (!lines.is_code(line) || (*file->delta.*other)().lines.holds(lines.hash(line))) continue;
        if (weights_.emplace(lines.hash(line), total_weight(lines.tokens(line))).second)
          total_ += weights_[lines.hash(line)];
        filter_.set(lines.hash(line) % filter_.size());
      }
    }
  }

  /// Adds `sign` to `counts` for each of these lines in `lines`.
  void count(const Lines& lines, int sign, std::map<uint32_t, int>& counts) const {
    for (int line = 0; line < lines.size(); ++line) {
      if (filter_[lines.hash(line) % filter_.size()] && weights_.contains(lines.hash(line)))
        counts[lines.hash(line)] += sign;
    }
  }

  /// The share of these lines whose count has this sign.
  float share(const std::map<uint32_t, int>& counts, int sign) const {
    float sum = 0;
    for (const auto& [hash, count] : counts) sum += count * sign > 0 ? weights_.at(hash) / std::max(total_, 3.0F) : 0;
    return sum;
  }

 private:
  static constexpr int kMost = 200;

  std::map<uint32_t, float> weights_;
  std::bitset<4096> filter_;
  float total_ = 0;
};

/// Shares out one term among the candidates that changed its uses, and returns the weight that it had.
float credit(const Term& term, const std::vector<Use>& uses, std::vector<Candidate>& candidates, Births& births) {
  float gained = 0;
  float lost = 0;
  float gainers = 0;
  const Use* first = nullptr;
  const Use* newest = nullptr;
  for (const Use& use : uses) {
    (use.gain > 0 ? gained : lost) += std::sqrt(static_cast<float>(std::abs(use.gain)));
    if (use.gain <= 0) continue;
    ++gainers;
    const int64_t time = candidates[use.candidate].time;
    if (first == nullptr || time <= candidates[first->candidate].time) first = &use;
    if (newest == nullptr || time > candidates[newest->candidate].time) newest = &use;
  }
  const float weight = lang::token_weight(term.token) / std::sqrt(std::max(gainers, 1.0F));
  for (size_t kind = 0; kind < kTermUseNames.size(); ++kind) {
    if (!term.uses[kind]) continue;
    if (first != nullptr && lang::class_of(term.token) == TokenClass::kName)
      births[kind].emplace_back(candidates[first->candidate].time, weight);
    for (const Use& use : uses) {
      TermShares& shares = candidates[use.candidate].terms[kind];
      const float size = std::sqrt(static_cast<float>(std::abs(use.gain)));
      shares.touched += weight / std::sqrt(static_cast<float>(uses.size()));
      if (use.gain < 0) shares.lowered += weight * size / lost;
      if (use.gain <= 0) continue;
      shares.raised += weight * size / gained;
      shares.best = std::max(shares.best, lang::token_weight(term.token) * size / gained);
      if (&use == first) shares.first += weight;
      if (&use == newest) shares.newest += weight;
    }
  }
  return uses.empty() ? 0 : weight;
}

}  // namespace

void add_pickaxe_evidence(const FixedCode& fix, const Terms& terms, std::vector<Candidate>& candidates) {
  const FixLines added(fix, &Delta::added, &Delta::removed);
  const FixLines removed(fix, &Delta::removed, &Delta::added);
  std::vector<std::vector<Use>> uses(terms.all().size());
  for (size_t index = 0; index < candidates.size(); ++index) {
    Candidate& candidate = candidates[index];
    std::map<uint32_t, int> added_counts;
    std::map<uint32_t, int> removed_counts;
    const auto count = [&](const Lines& lines, int sign) {
      added.count(lines, sign, added_counts);
      removed.count(lines, sign, removed_counts);
      for (const Token token : lines.tokens(0, lines.size())) {
        const int term = terms.find(token);
        if (term < 0) continue;
        if (uses[term].empty() || uses[term].back().candidate != index) uses[term].push_back({index, 0});
        uses[term].back().gain += sign;
      }
    };
    for (const Candidate::Touch& touch : candidate.touches) {
      if (touch.at().is_merge) continue;
      count(touch.at().delta().added().lines, 1);
      count(touch.at().delta().removed().lines, -1);
      if (touch.at().arrival == Revision::Arrival::kInPlace) continue;
      // What a split or a copy leaves behind in the old file is not removed.
      for (std::vector<Use>& list : uses) {
        if (!list.empty() && list.back().candidate == index) list.back().gain = std::max(0, list.back().gain);
      }
      std::erase_if(added_counts, [](const auto& item) { return item.second < 0; });
    }
    candidate.removed_added = added.share(added_counts, -1);
    candidate.wrote_added = added.share(added_counts, 1);
    candidate.wrote_removed = removed.share(removed_counts, 1);
  }

  std::array<float, kTermUseNames.size()> totals{};
  Births births;
  for (size_t term = 0; term < uses.size(); ++term) {
    const float weight = credit(terms.all()[term], uses[term], candidates, births);
    for (size_t kind = 0; kind < totals.size(); ++kind) totals[kind] += terms.all()[term].uses[kind] ? weight : 0;
  }
  for (Candidate& candidate : candidates) {
    for (size_t kind = 0; kind < totals.size(); ++kind) {
      TermShares& shares = candidate.terms[kind];
      for (const auto& [time, weight] : births[kind]) {
        shares.existed += time < candidate.time ? weight : 0;
        shares.unborn += time > candidate.time ? 1 : 0;
      }
      shares.completes = shares.unborn == 0 && shares.first > 0 ? 1 : 0;
      for (float* share :
           {&shares.existed, &shares.raised, &shares.first, &shares.newest, &shares.lowered, &shares.touched})
        *share /= std::max(totals[kind], 0.5F);
    }
  }
}

}  // namespace tracevic::evidence
