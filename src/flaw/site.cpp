#include "flaw/site.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/hash.h"

namespace tracevic::flaw {
namespace {

constexpr int kLandmarkReach = 120;  // Tokens on each side of the text.
constexpr int kMostRepeats = 6;      // A run that the file has more often is no landmark.
constexpr int kBand = 48;            // Landmarks agree if they place the text within this many tokens.
constexpr int kSlack = 80;           // The text is looked for this far from where they place it.
constexpr size_t kFilterSize = 1U << 15U;

uint32_t run_hash(const lang::Token* run) {
  return ((run[0] * 0x9e3779b1U + run[1]) * 0x85ebca6bU + run[2]) * 0xc2b2ae35U;
}

size_t filter_slot(uint32_t hash) {
  return (hash >> 16U) % kFilterSize;
}

std::span<const lang::Token> part_of(const Code& code, int begin, int end) {
  const int size = static_cast<int>(code.tokens.size());
  return {code.tokens.data() + std::clamp(begin, 0, size), code.tokens.data() + std::clamp(end, 0, size)};
}

Stretch widened(const Code& code, Stretch text, int by) {
  return {std::max(0, text.begin - by), std::min<int>(code.tokens.size(), text.end + by)};
}

std::vector<std::vector<lang::Token>> cores_of(const Code& code, Stretch changed) {
  std::vector<Stretch> parts{changed};
  if (changed.size() == 0) {
    const auto [here, next] = std::ranges::equal_range(code.line_starts, changed.begin);
    parts.clear();
    if (here != code.line_starts.begin()) parts.push_back({here[-1], changed.begin});
    if (next != code.line_starts.end()) parts.push_back({changed.begin, *next});
  }
  std::vector<std::vector<lang::Token>> cores;
  cores.reserve(parts.size());
  for (const Stretch part : parts) cores.emplace_back(code.tokens.begin() + part.begin, code.tokens.begin() + part.end);
  return cores;
}

/// The least weight of tokens to insert and delete so that `text` becomes some part of `region`.
float distance_within(std::span<const lang::Token> text, std::span<const lang::Token> region) {
  std::vector<float> weights(region.size());
  std::ranges::transform(region, weights.begin(), lang::token_weight);
  std::vector<float> row(region.size() + 1);
  for (const lang::Token token : text) {
    const float weight = lang::token_weight(token);
    float diagonal = row[0];
    row[0] += weight;
    for (size_t j = 0; j < region.size(); ++j) {
      const float skipping = std::min(row[j + 1] + weight, row[j] + weights[j]);
      const float best = region[j] == token ? std::min(diagonal, skipping) : skipping;
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return std::ranges::min(row);
}

/// Undoes renamings in `region`: a name that `known` lacks takes the place of one that `region` lacks if the two stand
/// between the same tokens more often than any others do.
std::vector<lang::Token> with_known_names(std::span<const lang::Token> region, std::span<const lang::Token> known,
                                          const std::set<lang::Token>& reserved) {
  const std::set<lang::Token> present(region.begin(), region.end());
  std::map<std::pair<lang::Token, lang::Token>, float> votes;
  for (size_t j = 2; j + 2 < region.size(); ++j) {
    if (lang::class_of(region[j]) != lang::TokenClass::kName || reserved.contains(region[j])) continue;
    for (size_t i = 2; i + 2 < known.size(); ++i) {
      if (known[i - 1] != region[j - 1] || known[i + 1] != region[j + 1]) continue;
      if (lang::class_of(known[i]) != lang::TokenClass::kName || present.contains(known[i])) continue;
      votes[{region[j], known[i]}] += 0.5F + (known[i - 2] == region[j - 2]) + (known[i + 2] == region[j + 2]);
    }
  }
  std::vector<lang::Token> renamed(region.begin(), region.end());
  while (!votes.empty()) {
    const auto [names, count] = *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    if (count < 1.5F) break;
    std::ranges::replace(renamed, names.first, names.second);
    std::erase_if(votes, [pair = names](const auto& vote) {
      return vote.first.first == pair.first || vote.first.second == pair.second;
    });
  }
  return renamed;
}

constexpr int kContext = 20;         // Tokens on each side of a change.
constexpr int kLongestChange = 240;  // A longer one is cut into slices.
constexpr int kSlice = 80;
constexpr size_t kMostSites = 12;  // In one file.
constexpr float kLeastContrast = 0.2F;

/// The old and the new tokens of one change.
using Edit = std::pair<Stretch, Stretch>;

/// The hunks that change tokens, joined where their contexts would overlap.
std::vector<Edit> edits_between(const Code& before, const Code& after, const std::vector<git::Hunk>& hunks) {
  std::vector<Edit> edits;
  for (const git::Hunk& hunk : hunks) {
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

Code::Code(std::string_view text) {
  const lang::Lines lines = lang::Lines::as_excerpt(text, lang::language_for(".c"));
  tokens.reserve(lines.tokens(0, lines.size()).size());
  for (int line = 0; line < lines.size(); ++line) {
    line_starts.push_back(static_cast<int>(tokens.size()));
    if (lines.is_code(line)) tokens.insert(tokens.end(), lines.tokens(line).begin(), lines.tokens(line).end());
  }
  line_starts.push_back(static_cast<int>(tokens.size()));
  runs.resize(std::max<size_t>(tokens.size(), 2) - 2);
  for (size_t i = 0; i < runs.size(); ++i) runs[i] = run_hash(&tokens[i]);
}

Site::Site(const Code& before, Stretch removed, const Code& after, Stretch added, int context)
    : old_cores_(cores_of(before, removed)), new_cores_(cores_of(after, added)), may_be_landmark_(kFilterSize) {
  const Stretch old_text = widened(before, removed, context);
  const Stretch new_text = widened(after, added, context);
  old_.assign(before.tokens.begin() + old_text.begin, before.tokens.begin() + old_text.end);
  new_.assign(after.tokens.begin() + new_text.begin, after.tokens.begin() + new_text.end);
  if (!old_.empty()) add_landmarks(before, old_text);
  if (!new_.empty()) add_landmarks(after, new_text);
  std::ranges::stable_sort(landmarks_, {}, &Landmark::hash);
  if (!is_slice()) {
    const int same_head = static_cast<int>(std::ranges::mismatch(old_, new_).in1 - old_.begin());
    const int same_tail =
        static_cast<int>(std::mismatch(old_.rbegin(), old_.rend(), new_.rbegin(), new_.rend()).first - old_.rbegin());
    for (const auto part : {part_of(before, old_text.begin - kSlack, old_text.begin + same_head),
                            part_of(before, old_text.end - same_tail, old_text.end + kSlack)})
      surroundings_.insert(surroundings_.end(), part.begin(), part.end());
    // A new name in the place of one that the change took out is no return of that one.
    std::ranges::replace_if(
        surroundings_,
        [&](lang::Token token) {
          return lang::class_of(token) == lang::TokenClass::kName && std::ranges::count(old_, token) > 0 &&
                 std::ranges::count(new_, token) == 0;
        },
        lang::Token());
  }
  lean_before_ = measure(before).lean();
  lean_after_ = measure(after).lean();
}

void Site::add_landmarks(const Code& code, Stretch text) {
  const int begin = std::max(0, text.begin - kLandmarkReach);
  const int end = std::min<int>(code.runs.size(), text.end + kLandmarkReach);
  std::unordered_map<uint32_t, int> repeats;
  for (int i = begin; i < end; ++i) repeats.emplace(code.runs[i], 0);
  for (const uint32_t run : code.runs) {
    if (const auto found = repeats.find(run); found != repeats.end()) ++found->second;
  }
  for (int i = begin; i < end; ++i) {
    const uint32_t run = code.runs[i];
    if (repeats[run] > kMostRepeats) continue;
    const float nearness = 1 - 0.75F * static_cast<float>(std::max({0, text.begin - i, i - text.end})) / kLandmarkReach;
    landmarks_.push_back({run, i - text.begin, nearness / static_cast<float>(repeats[run])});
    may_be_landmark_[filter_slot(run)] = 1;
  }
}

std::span<const lang::Token> Site::locate(const Code& code, int slack) const {
  std::vector<std::pair<int, float>> votes;
  for (const uint32_t& run : code.runs) {
    if (may_be_landmark_[filter_slot(run)] == 0) continue;
    for (const Landmark& landmark : std::ranges::equal_range(landmarks_, run, {}, &Landmark::hash))
      votes.emplace_back(&run - code.runs.data() - landmark.offset, landmark.weight);
  }
  std::ranges::sort(votes);
  const int length = static_cast<int>(std::max(old_.size(), new_.size()));
  std::span<const lang::Token> region;
  double best = 0;
  double in_band = 0;
  for (size_t first = 0, last = 0; last < votes.size(); ++last) {
    for (in_band += votes[last].second; votes[last].first - votes[first].first > kBand; ++first)
      in_band -= votes[first].second;
    if (in_band <= best) continue;
    best = in_band;
    const int start = votes[(first + last) / 2].first;
    region = part_of(code, start - slack, start + length + slack);
  }
  return region;
}

Site::Distances Site::measure(const Code& code) const {
  const std::span<const lang::Token> region = locate(code, kSlack);
  return *measured_->get(hash_text({reinterpret_cast<const char*>(region.data()), region.size_bytes()}), [&] {
    std::set<lang::Token> reserved(surroundings_.begin(), surroundings_.end());
    reserved.insert(old_.begin(), old_.end());
    reserved.insert(new_.begin(), new_.end());
    const std::vector<lang::Token> renamed = with_known_names(region, surroundings_, reserved);
    const auto is_there = [&](const std::vector<lang::Token>& core) {
      return !std::ranges::search(renamed, core).empty();
    };
    return Distances{distance_within(old_, renamed), distance_within(new_, renamed),
                     std::ranges::any_of(old_cores_, is_there), std::ranges::any_of(new_cores_, is_there)};
  });
}

bool Site::is_also_in(const Code& code, const Code& other) const {
  return !std::ranges::search(other.tokens, locate(code, 0)).empty();
}

Site::Match Site::match(const Code& code) const {
  const Distances distances = measure(code);
  const auto fit = [](const std::vector<lang::Token>& text, float distance) {
    return text.empty() ? 0 : 1 - distance / lang::total_weight(text);
  };
  const float applied = std::clamp((distances.lean() - lean_before_) / contrast(), 0.0F, 1.0F);
  return {applied, std::max(fit(old_, distances.to_old), fit(new_, distances.to_new)),
          !is_slice() && (applied < 0.5F ? distances.has_old_core : distances.has_new_core),
          is_slice() ? 0 : std::min(distances.to_old, distances.to_new)};
}

std::vector<Site> find_sites(const Code& before, const Code& after, const std::vector<git::Hunk>& hunks,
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

}  // namespace tracevic::flaw
