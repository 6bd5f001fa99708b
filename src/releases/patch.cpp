#include "releases/patch.h"

#include <algorithm>
#include <cctype>
#include <iterator>

#include "base/hash.h"

namespace tracevic {
namespace {

/// Of all but the white space; 0 if there is nothing else.
uint64_t hash_of_marks(std::string_view text) {
  std::string marks(text);
  std::erase_if(marks, [](unsigned char byte) { return std::isspace(byte) != 0; });
  return marks.empty() ? 0 : hash_text(marks);
}

}  // namespace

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
  if (gained.empty() && lost.empty()) {
    const uint64_t added_marks = hash_of_marks(delta.added_text());
    const uint64_t removed_marks = hash_of_marks(delta.removed_text());
    added_text_ += added_marks != removed_marks ? added_marks : hash_text(delta.added_text());
    removed_text_ += added_marks != removed_marks ? removed_marks : hash_text(delta.removed_text());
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
  std::swap(undoing.added_text_, undoing.removed_text_);
  return undoing;
}

float Patch::likeness(const Patch& other) const {
  if (weight() + other.weight() == 0)
    return added_text_ != removed_text_ && added_text_ == other.added_text_ && removed_text_ == other.removed_text_ ? 1
                                                                                                                    : 0;
  const float shared = shared_weight(gained_, other.gained_) + shared_weight(lost_, other.lost_);
  return shared > 0 ? 2 * shared / (weight() + other.weight()) : 0;
}

float Patch::shared_weight(const Bag& a, const Bag& b) {
  Bag shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return total_weight(shared);
}

}  // namespace tracevic
