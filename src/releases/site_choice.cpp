#include "releases/site_choice.h"

#include <algorithm>

namespace tracevic {
namespace {

constexpr int kContext = 20;         // Tokens on each side of a change.
constexpr int kLongestChange = 240;  // A longer one is cut into slices.
constexpr int kSlice = 80;
constexpr size_t kMostSites = 12;  // In one file.
constexpr float kLeastContrast = 0.2F;

/// The old and the new tokens of one change.
using Edit = std::pair<Stretch, Stretch>;

/// The hunks that change tokens, joined where their contexts would overlap.
std::vector<Edit> edits_between(const Code& before, const Code& after, const std::vector<Hunk>& hunks) {
  std::vector<Edit> edits;
  for (const Hunk& hunk : hunks) {
    if (hunk.old_end() >= std::ssize(before.line_starts) || hunk.new_end() >= std::ssize(after.line_starts)) return {};
    const Stretch removed{before.line_starts[hunk.old_start], before.line_starts[hunk.old_end()]};
    const Stretch added{after.line_starts[hunk.new_start], after.line_starts[hunk.new_end()]};
    if (std::ranges::equal(std::span(before.tokens).subspan(removed.begin, removed.size()),
                           std::span(after.tokens).subspan(added.begin, added.size())))
      continue;
    if (edits.empty() || removed.begin - edits.back().first.end > kContext) edits.emplace_back(removed, added);
    edits.back().first.end = removed.end;
    edits.back().second.end = added.end;
  }
  return edits;
}

}  // namespace

std::vector<Site> find_sites(const Code& before, const Code& after, const std::vector<Hunk>& hunks,
                             const std::vector<int>& focus) {
  const auto matters = [&](Stretch added) {
    return focus.empty() || std::ranges::any_of(focus, [&](int line) {
             return line + 1 < std::ssize(after.line_starts) && after.line_starts[line] < added.end &&
                    after.line_starts[line + 1] > added.begin;
           });
  };
  struct Text {
    Stretch removed, added;
    int context = 0;
  };
  std::vector<Text> texts;
  for (const auto& [removed, added] : edits_between(before, after, hunks)) {
    if (std::max(removed.size(), added.size()) <= kLongestChange) {
      if (matters(added)) texts.push_back({removed, added, kContext});
      continue;
    }
    for (int at = added.begin; at + kSlice / 2 <= added.end; at += kSlice) {
      if (const Stretch slice{at, std::min(at + kSlice, added.end)}; matters(slice)) texts.push_back({{}, slice});
    }
    for (int at = removed.begin; at + kSlice / 2 <= removed.end && focus.empty(); at += kSlice)
      texts.push_back({{at, std::min(at + kSlice, removed.end)}, {}});
  }

  std::vector<Site> sites;
  const size_t count = std::min(texts.size(), kMostSites);
  for (size_t i = 0; i < count; ++i) {
    const auto& [old_text, new_text, context] = texts[i * texts.size() / count];
    Site site(before, old_text, after, new_text, context);
    // A slice that both revisions nearly have was only moved or touched up.
    const float least =
        site.is_slice() ? 0.15F * static_cast<float>(old_text.size() + new_text.size()) : kLeastContrast;
    if (site.contrast() >= least) sites.push_back(std::move(site));
  }
  return sites;
}

}  // namespace tracevic
