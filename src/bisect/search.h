#pragma once

#include <map>
#include <optional>
#include <vector>

namespace tracevic::bisect {

enum class Result { kGood, kBad, kUntestable };

/// Decides which revision to test next. It knows only a graph and numbers, and runs nothing.
///
/// A commit is bad if the inducing commit is among its ancestors, itself included. So the suspects are the ancestors of
/// the oldest bad commit that are no ancestors of a good one, and the best test is the one whose ancestors hold half of
/// the suspects' weight.
class Search {
 public:
  struct Commit {
    std::vector<int> parents;  // They come earlier in the list.
    double weight = 1;         // How likely it is to be the inducing commit. Above 0.
  };

  /// The last commit is bad, and all the others are its ancestors.
  explicit Search(std::vector<Commit> commits);

  /// Empty once no test can tell more.
  std::optional<int> next() const;
  void record(int commit, Result result);

  /// Heaviest first.
  std::vector<int> suspects() const;
  /// Whether one suspect is left and each of its parents was tested and good.
  bool is_confirmed() const;

 private:
  std::vector<bool> ancestors_of(const std::vector<int>& tips) const;
  std::vector<int> worth_trying() const;
  double testability(int commit) const;

  std::vector<Commit> commits_;
  std::map<int, Result> results_;
  int bad_;                    // The oldest that is known to be bad.
  std::vector<int> suspects_;  // In the list's order.
};

}  // namespace tracevic::bisect
