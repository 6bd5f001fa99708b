#pragma once

#include <algorithm>
#include <vector>

namespace tracevic::inline base {

/// Keeps the `most` items with the highest score, in that order; ties keep their order.
template <class Item, class Score>
void keep_best(std::vector<Item>& items, size_t most, const Score& score) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) order.emplace_back(-score(items[i]), i);
  const auto end = order.begin() + std::min(most, order.size());
  std::partial_sort(order.begin(), end, order.end());
  std::vector<Item> best;
  for (auto place = order.begin(); place != end; ++place) best.push_back(std::move(items[place->second]));
  items = std::move(best);
}

}  // namespace tracevic::inline base
