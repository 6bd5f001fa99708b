// Finds the commits that first brought the flaw's expressions and the fix's words into any opened file. Lines do not
// matter here, so code that was copied, retyped or moved in pieces still leads to its first writer.

#include <bitset>
#include <cmath>
#include <map>
#include <numeric>

#include "base/keep_best.h"
#include "evidence/candidate.h"
#include "evidence/runs.h"
#include "flaw/form.h"
#include "git/path.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostOperationLines = 12;
constexpr size_t kMostSoughtNames = 2;  // Of one line.
constexpr size_t kMostCodeBytes = 4000;

/// The candidates' indices, oldest first.
std::vector<size_t> by_age(const std::vector<Candidate>& candidates) {
  std::vector<size_t> order(candidates.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return candidates[i].time; });
  return order;
}

/// The runs of the operations that hold a name.
class Expressions {
 public:
  Expressions(const FixedCode& fix, const Terms& terms) {
    for (const Region& region : fix.regions) {
      for (const int line :
           std::span(region.operations).first(std::min(region.operations.size(), kMostOperationLines))) {
        const Lines& lines = region.file->lines;
        // Only lines with one of its rarer names are searched.
        std::vector<Token> names = flaw::names_among(lines.tokens(line));
        keep_best(names, kMostSoughtNames,
                  [&](Token name) { return terms.find(name) < 0 ? 0 : -terms.all()[terms.find(name)].lines; });
        for (const Token name : names) names_.set(name >> kShift);
        for_each_run(lines.tokens(line), [&](uint32_t hash, float weight) {
          const int run = weight < 0.5F ? RunTable::kNone : table_.add(hash);
          if (run == RunTable::kNone) return;
          weights_.resize(table_.size());
          weights_[run] += weight * region.share / static_cast<float>(region.operations.size());
        });
      }
    }
  }

  const std::vector<float>& weights() const { return weights_; }

  /// Calls `receive` with the number of each of these runs in `lines`.
  template <class Receive>
  void find_in(const Lines& lines, const Receive& receive) const {
    const auto is_known = [&](Token token) { return names_[token >> kShift] && flaw::is_name(token); };
    for (int line = 0; line < lines.size() && !weights_.empty(); ++line) {
      if (std::ranges::none_of(lines.tokens(line), is_known)) continue;
      for_each_run(lines.tokens(line), [&](uint32_t hash, float) {
        if (const int run = table_.find(hash); run != RunTable::kNone) receive(run);
      });
    }
  }

 private:
  static constexpr unsigned kShift = 18;

  RunTable table_;
  std::vector<float> weights_;
  std::bitset<1U << (32 - kShift)> names_;
};

void add_expressions(const FixedCode& fix, const Terms& terms, const std::vector<size_t>& order,
                     history::Tracer& tracer, std::vector<Candidate>& candidates) {
  const Expressions expressions(fix, terms);
  struct Use {
    size_t age;  // An index into `order`.
    int added = 0, removed = 0;
  };
  std::vector<std::vector<Use>> uses(expressions.weights().size());
  for (size_t age = 0; age < order.size(); ++age) {
    const auto count = [&](const Lines& lines, int Use::*side) {
      expressions.find_in(lines, [&](int run) {
        if (uses[run].empty() || uses[run].back().age != age) uses[run].push_back({age});
        ++(uses[run].back().*side);
      });
    };
    const std::vector<Candidate::Touch>& touches = candidates[order[age]].touches;
    for (const Candidate::Touch& touch : touches) {
      if (touch.at().is_merge) continue;
      count(touch.at().delta().added().lines, &Use::added);
      count(touch.at().delta().removed().lines, &Use::removed);
      for (const history::Tracer::Donor& donor : tracer.known_donors(touch.at())) {
        if (std::ranges::count(touches, donor.path, &Candidate::Touch::path) == 0)
          count(donor.delta->removed().lines, &Use::removed);
      }
    }
  }

  // An expression that few commits wrote says most.
  std::vector<float> born(order.size() + 1);
  float total = 1e-6F;
  for (size_t run = 0; run < uses.size(); ++run) {
    const auto writers = std::ranges::count_if(uses[run], [](const Use& use) { return use.added > use.removed; });
    const float weight = expressions.weights()[run] / std::sqrt(static_cast<float>(std::max<int64_t>(writers, 1)));
    total += weight;
    for (const Use& use : uses[run]) {
      Candidate::FirstUses& own = candidates[order[use.age]].first_uses;
      if (use.added > use.removed) own.expression_written += weight;
      if (use.added > 0 && use.removed > 0) own.expression_carried += weight;
      if (&use != &uses[run].front()) continue;
      born[use.age + (use.removed > 0 ? 0 : 1)] += weight;
      if (use.removed == 0) own.expression_first += weight;
    }
  }
  std::partial_sum(born.begin(), born.end(), born.begin());
  for (size_t age = 0; age < order.size(); ++age) {
    Candidate::FirstUses& own = candidates[order[age]].first_uses;
    own.expression_existed = born[age];
    for (float* share :
         {&own.expression_existed, &own.expression_first, &own.expression_written, &own.expression_carried})
      *share /= total;
  }
}

/// The words of the lines that the fix changes, of the definitions that they are in, and of their files' names.
TokenSet words_at_fix(const FixedCode& fix) {
  std::string code;
  for (const Region& region : fix.regions) {
    code.append(git::stem_of(region.file->source.path())).push_back(' ');
    for (const flaw::Site& site : region.sites) {
      code.append(site.function).append(" ").append(site.operation.text).push_back(' ');
      for (const auto* lines : {&site.removed, &site.added}) {
        for (const flaw::SourceLine& line : *lines) code.append(line.text).push_back(' ');
      }
    }
  }
  return TokenSet(change::words_of(std::string_view(code).substr(0, kMostCodeBytes)));
}

/// A feature brings new names, and the fix speaks of it by a part of those names, as "the PSL checks" does of
/// `psl_is_public_suffix`.
void add_words(const FixedCode& fix, const std::vector<size_t>& order, std::vector<Candidate>& candidates) {
  using FirstUses = Candidate::FirstUses;
  const TokenSet code_words = words_at_fix(fix);
  const std::array<std::pair<const TokenSet*, float FirstUses::*>, 3> sources{{
      {&fix.wording.subject, &FirstUses::subject_words},
      {&fix.wording.words, &FirstUses::message_words},
      {&code_words, &FirstUses::code_words},
  }};
  constexpr unsigned kShift = 12;
  std::vector<bool> seen(1U << (32 - kShift));
  std::map<Token, std::vector<size_t>> bringers;  // For each word, the candidates that brought a name with it.
  for (const size_t index : order) {
    const auto note = [&](std::string_view name) {
      ++candidates[index].first_uses.names;
      for (const Token word : change::words_of(name)) {
        if (!fix.wording.words.contains(word) && !code_words.contains(word)) continue;
        if (std::vector<size_t>& list = bringers[word]; list.empty() || list.back() != index) list.push_back(index);
      }
    };
    const auto is_new = [&](Token token) { return flaw::is_name(token) && !seen[token >> kShift]; };
    for (const Candidate::Touch& touch : candidates[index].touches) {
      const Lines& lines = touch.at().delta().added().lines;
      for (int line = 0; line < lines.size() && !touch.at().is_merge; ++line) {
        if (std::ranges::none_of(lines.tokens(line), is_new)) continue;
        for (const std::string_view name : lang::names_in(lines.text(line).substr(0, kMostCodeBytes))) {
          const Token token = lang::name_token(name);
          if (!is_new(token) || std::ranges::count(lines.tokens(line), token) == 0) continue;
          seen[token >> kShift] = true;
          note(name);
        }
      }
    }
  }
  for (const auto& [words, share] : sources) {
    std::map<size_t, float> credit;
    float total = 1;
    for (const auto& [word, list] : bringers) {
      if (!words->contains(word)) continue;
      const float weight = 1 / std::sqrt(static_cast<float>(list.size()));
      total += weight;
      credit[list.front()] += weight;
    }
    for (const auto& [index, weight] : credit) candidates[index].first_uses.*share = weight / total;
  }
}

}  // namespace

void add_first_uses(const FixedCode& fix, const Terms& terms, history::Tracer& tracer,
                    std::vector<Candidate>& candidates) {
  const std::vector<size_t> order = by_age(candidates);
  add_expressions(fix, terms, order, tracer, candidates);
  add_words(fix, order, candidates);
}

}  // namespace tracevic::evidence
