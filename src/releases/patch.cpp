#include "releases/patch.h"

#include <algorithm>
#include <iterator>

namespace tracevic {

void Patch::add(const Delta& delta) {
  const auto read_hunk = [](const auto& side, size_t hunk, Bag& tokens) {
    tokens.clear();
    for (int line = side.starts[hunk]; line < side.starts[hunk + 1]; ++line) {
      if (side.lines.is_code(line)) std::ranges::copy(side.lines.tokens(line), std::back_inserter(tokens));
    }
    std::ranges::sort(tokens);
  };
  Bag added, removed, gained, lost;
  for (size_t hunk = 0; hunk < delta.hunks().size(); ++hunk) {
    read_hunk(delta.added(), hunk, added);
    read_hunk(delta.removed(), hunk, removed);
    std::ranges::set_difference(added, removed, std::back_inserter(gained));
    std::ranges::set_difference(removed, added, std::back_inserter(lost));
  }
  for (const auto& [bag, more] : {std::pair(&gained_, &gained), std::pair(&lost_, &lost)}) {
    std::ranges::sort(*more);
    const auto middle = bag->insert(bag->end(), more->begin(), more->end());
    std::inplace_merge(bag->begin(), middle, bag->end());
  }
}

Patch Patch::inverse() const {
  Patch undoing = *this;
  std::swap(undoing.gained_, undoing.lost_);
  return undoing;
}

float Patch::likeness(const Patch& other) const {
  const float shared = shared_weight(gained_, other.gained_) + shared_weight(lost_, other.lost_);
  return shared > 0 ? 2 * shared / (weight() + other.weight()) : 0;
}

float Patch::shared_weight(const Bag& a, const Bag& b) {
  Bag shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return total_weight(shared);
}

}  // namespace tracevic
