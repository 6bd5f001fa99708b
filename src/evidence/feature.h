#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "evidence/sample.h"

namespace tracevic::evidence {

/// The features of one kind of thing, each with its name and its computation from a `View` of that thing.
/// A stored model finds its inputs by name, so a name keeps its meaning: a new meaning takes a new name.
template <class View>
class FeatureList {
 public:
  void add(std::string name, std::function<double(const View&)> compute) {
    names_.push_back(std::move(name));
    computations_.push_back(std::move(compute));
  }

  const std::vector<std::string>& names() const { return names_; }

  Features operator()(const View& view) const {
    Features features;
    features.reserve(computations_.size());
    for (const auto& compute : computations_) {
      features.push_back(static_cast<float>(std::clamp(std::round(compute(view) / kFeatureStep), -127.0, 127.0)) *
                         kFeatureStep);
    }
    return features;
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::function<double(const View&)>> computations_;
};

/// Brings a count to order one: 0, 10 and 1000 give about 0, 0.8 and 2.3.
inline double scaled(double count) {
  return std::copysign(std::log1p(std::abs(count)) / 3, count);
}

/// Stretches a share, so that small ones can be told apart.
inline double stretched(double share) {
  return 2 * std::sqrt(std::max(share, 0.0));
}

inline double days_between(int64_t earlier, int64_t later) {
  return static_cast<double>(later - earlier) / 86400;
}

}  // namespace tracevic::evidence
