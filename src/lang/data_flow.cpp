#include <algorithm>
#include <cstdint>

#include "lang/draft.h"
#include "lang/syntax.h"

namespace tracevic::lang {
namespace {

class Budget {
 public:
  void spend(size_t steps) {
    spent_ += steps;
    if (spent_ > kMostSolverSteps) throw LimitReached("data flow takes too many steps");
  }

 private:
  size_t spent_ = 0;
};

/// One set of definitions for each statement.
class BitRows {
 public:
  BitRows(size_t rows, size_t bits, Budget& budget) : words_((bits + 63) / 64) {
    budget.spend(rows * words_ * sizeof(uint64_t));
    cells_.resize(rows * words_);
  }

  size_t words() const { return words_; }
  uint64_t* row(size_t at) { return cells_.data() + at * words_; }
  void set(size_t at, size_t bit) { row(at)[bit / 64] |= uint64_t{1} << (bit % 64); }
  bool test(size_t at, size_t bit) const { return (cells_[at * words_ + bit / 64] >> (bit % 64) & 1U) != 0; }

 private:
  size_t words_;
  std::vector<uint64_t> cells_;
};

/// The writes of a function, numbered in statement order.
struct Definitions {
  std::vector<int> statement;
  std::vector<std::vector<int>> of_path;
  std::vector<std::vector<int>> under_path;  // Of the paths that it is a base of, at any remove.

  explicit Definitions(const Draft& draft) : of_path(draft.paths.size()), under_path(draft.paths.size()) {
    for (size_t at = 0; at < draft.accesses.size(); ++at) {
      for (const Access& access : draft.accesses[at]) {
        if (!access.writes()) continue;
        const int number = static_cast<int>(statement.size());
        statement.push_back(static_cast<int>(at));
        of_path[access.path].push_back(number);
        for (int base = access.path; (base = draft.paths.base(base)) != Paths::kNone;)
          under_path[base].push_back(number);
      }
    }
  }
};

/// The least sets with in[to] ⊇ made[from] ∪ (in[from] − killed[from]) for each edge.
void solve(std::vector<FlowEdge> edges, BitRows& made, BitRows& killed, BitRows& in, Budget& budget) {
  std::sort(edges.begin(), edges.end());
  // In source order one pass settles all but what a backward edge carries.
  for (bool again = true; again;) {
    again = false;
    budget.spend(edges.size() * (in.words() + 1));
    for (const auto [from, to] : edges) {
      uint64_t gained = 0;
      for (size_t word = 0; word < in.words(); ++word) {
        const uint64_t out = made.row(from)[word] | (in.row(from)[word] & ~killed.row(from)[word]);
        gained |= out & ~in.row(to)[word];
        in.row(to)[word] |= out;
      }
      again |= gained != 0 && to <= from;
    }
  }
}

}  // namespace

std::vector<FlowEdge> find_data_flow(const Draft& draft) {
  const Definitions definitions(draft);
  const int count = static_cast<int>(draft.accesses.size());
  Budget budget;
  BitRows made(count, definitions.statement.size(), budget);
  BitRows killed(count, definitions.statement.size(), budget);
  BitRows in(count, definitions.statement.size(), budget);
  for (size_t number = 0; number < definitions.statement.size(); ++number)
    made.set(definitions.statement[number], number);
  for (int at = 0; at < count; ++at) {
    for (const Access& access : draft.accesses[at]) {
      if (access.mode != Access::Mode::kWrite) continue;
      for (const auto* numbers : {&definitions.of_path[access.path], &definitions.under_path[access.path]}) {
        budget.spend(numbers->size());
        for (const int number : *numbers) killed.set(at, number);
      }
    }
  }
  solve(draft.graph.control, made, killed, in, budget);

  std::vector<FlowEdge> edges;
  std::vector<int> last_reader(count, -1);
  for (int at = 0; at < count; ++at) {
    const auto link = [&](const std::vector<int>& numbers) {
      budget.spend(numbers.size());
      for (const int number : numbers) {
        const int from = definitions.statement[number];
        if (from == at || last_reader[from] == at || !in.test(at, number)) continue;
        last_reader[from] = at;
        edges.push_back({from, at});
      }
    };
    for (const Access& access : draft.accesses[at]) {
      if (access.writes()) continue;
      if (access.mode == Access::Mode::kRead) link(definitions.under_path[access.path]);
      for (int path = access.path; path != Paths::kNone; path = draft.paths.base(path)) link(definitions.of_path[path]);
    }
    if (edges.size() > kMostFlowEdges) throw LimitReached("data flow has too many edges");
  }
  return edges;
}

}  // namespace tracevic::lang
