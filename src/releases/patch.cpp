#include "releases/patch.h"

namespace tracevic {

void Patch::add(const Delta& delta) {
  for (size_t hunk = 0; hunk < delta.hunks().size(); ++hunk) {
    Counts net;
    for (const auto& [side, sign] : {std::pair(&delta.added(), 1), std::pair(&delta.removed(), -1)}) {
      for (int line = side->starts[hunk]; line < side->starts[hunk + 1]; ++line) {
        if (!side->lines.is_code(line)) continue;
        for (const Token token : side->lines.tokens(line)) net[token] += sign;
      }
    }
    for (const auto& [token, count] : net) {
      if (count != 0) (count > 0 ? gained_ : lost_)[token] += std::abs(count);
    }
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

float Patch::shared_weight(const Counts& a, const Counts& b) {
  float weight = 0;
  for (const auto& [token, count] : a) {
    if (const auto found = b.find(token); found != b.end())
      weight += token_weight(token) * static_cast<float>(std::min(count, found->second));
  }
  return weight;
}

}  // namespace tracevic
