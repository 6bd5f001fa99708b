#include "change/patch.h"

#include <algorithm>
#include <cctype>
#include <iterator>

#include "base/hash.h"

namespace tracevic::change {
namespace {

/// Of all but the white space; 0 if there is nothing else.
uint64_t hash_of_marks(std::string_view text) {
  std::string marks(text);
  std::erase_if(marks, [](unsigned char byte) { return std::isspace(byte) != 0; });
  return marks.empty() ? 0 : hash_text(marks);
}

}  // namespace

std::vector<lang::Token> tokens_missing(std::span<const lang::Token> a, std::span<const lang::Token> b) {
  std::vector<lang::Token> left(a.begin(), a.end());
  std::vector<lang::Token> right(b.begin(), b.end());
  std::ranges::sort(left);
  std::ranges::sort(right);
  std::vector<lang::Token> missing;
  std::ranges::set_difference(left, right, std::back_inserter(missing));
  return missing;
}

float shared_weight(std::span<const lang::Token> a, std::span<const lang::Token> b) {
  return lang::total_weight(a) - lang::total_weight(tokens_missing(a, b));
}

NetChange::NetChange(const history::Delta& delta, int hunk) {
  const auto code_of = [&](const history::Side& side) {
    std::vector<lang::Token> tokens;
    for (int line = side.starts[hunk]; line < side.starts[hunk + 1]; ++line) {
      if (side.lines.is_code(line)) std::ranges::copy(side.lines.tokens(line), std::back_inserter(tokens));
    }
    return tokens;
  };
  const std::vector<lang::Token> before = code_of(delta.removed());
  const std::vector<lang::Token> after = code_of(delta.added());
  lost = tokens_missing(before, after);
  gained = tokens_missing(after, before);
}

void Patch::add(std::span<const history::DeltaPtr> deltas) {
  for (const history::DeltaPtr& delta : deltas) {
    const size_t known = gained_.size() + lost_.size();
    for (int hunk = 0; hunk < delta->hunks().size(); ++hunk) {
      const NetChange net(*delta, hunk);
      gained_.insert(gained_.end(), net.gained.begin(), net.gained.end());
      lost_.insert(lost_.end(), net.lost.begin(), net.lost.end());
    }
    if (gained_.size() + lost_.size() > known) continue;
    const uint64_t added_marks = hash_of_marks(delta->added_text());
    const uint64_t removed_marks = hash_of_marks(delta->removed_text());
    added_text_ += added_marks != removed_marks ? added_marks : hash_text(delta->added_text());
    removed_text_ += added_marks != removed_marks ? removed_marks : hash_text(delta->removed_text());
  }
  std::ranges::sort(gained_);
  std::ranges::sort(lost_);
}

Patch Patch::inverse() const {
  Patch undoing = *this;
  std::swap(undoing.gained_, undoing.lost_);
  std::swap(undoing.added_text_, undoing.removed_text_);
  return undoing;
}

float Patch::share_of(const Patch& part) const {
  return (common_weight(gained_, part.gained_) + common_weight(lost_, part.lost_)) / std::max(part.weight(), 1.0F);
}

float Patch::likeness(const Patch& other) const {
  if (weight() + other.weight() == 0)
    return added_text_ != removed_text_ && added_text_ == other.added_text_ && removed_text_ == other.removed_text_ ? 1
                                                                                                                    : 0;
  const float shared = common_weight(gained_, other.gained_) + common_weight(lost_, other.lost_);
  return shared > 0 ? 2 * shared / (weight() + other.weight()) : 0;
}

float Patch::common_weight(const Bag& a, const Bag& b) {
  Bag shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return lang::total_weight(shared);
}

}  // namespace tracevic::change
