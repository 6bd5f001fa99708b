#include "flaw/form.h"

#include <algorithm>

#include "base/hash.h"

namespace tracevic::flaw {
namespace {

using Mark = Piece::Mark;

constexpr int kLandmarkReach = 160;     // Tokens on each side of the form.
constexpr int kMostRepeats = 8;         // A run that the file has more often is no landmark.
constexpr int kMostRepeatsWithin = 32;  // The same for a run of the form itself.
constexpr float kShapeWeight = 0.3F;
constexpr int kBand = 64;   // Votes agree if they place the form within this many tokens.
constexpr int kSlack = 70;  // The form is looked for this far from where they place it.
constexpr size_t kMostPlaces = 4;
constexpr float kLeastVoteShare = 0.4F;  // Of the best place's votes.

// What an alignment gains for a token, as multiples of its weight.
constexpr float kKeptGain = 2, kChangedGain = 1.5F, kStandInGain = 0.4F, kSkipCost = 0.1F;
constexpr float kRenamedShare = 0.7F;  // A renamed name counts this much towards the fit.
constexpr size_t kManyRenames = 3;

/// The form's name for each name of the place that consistently stands in for one.
std::map<lang::Token, lang::Token> find_renames(std::span<const Piece> pieces, std::span<const lang::Token> tokens,
                                                const std::vector<int>& position_of,
                                                const std::vector<lang::Token>& missing_from_file) {
  const std::vector<lang::Token> present = names_among(tokens);
  std::map<lang::Token, lang::Token> renames;
  // The repair's own names come last: another name in their place is most often another check.
  for (const bool of_repair : {false, true}) {
    const bool is_much_renamed = renames.size() >= kManyRenames;
    std::map<std::pair<lang::Token, lang::Token>, int> votes;
    for (size_t i = 0; i < pieces.size(); ++i) {
      const Piece& piece = pieces[i];
      const int at = position_of[i];
      if (at == Alignment::kNone || std::ranges::binary_search(present, piece.token) || !is_name(piece.token)) continue;
      const bool may_be_renamed = piece.mark == Mark::kKept
                                      ? !of_repair
                                      : of_repair && (piece.is_known || is_much_renamed) &&
                                            std::ranges::count(missing_from_file, piece.token) > 0;
      if (may_be_renamed) ++votes[{tokens[at], piece.token}];
    }
    while (!votes.empty()) {
      const auto names = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
      if (std::ranges::none_of(renames, [&](const auto& other) { return other.second == names.second; }))
        renames.insert(names);
      votes.erase(names);
    }
  }
  return renames;
}

void measure_fit(std::span<const Piece> pieces, std::span<const lang::Token> written, Alignment& alignment) {
  std::array<float, 4> found{};
  std::array<float, 4> total{};
  const std::vector<int>& at = alignment.position_of;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const float weight = weight_of(pieces[i].token);
    total[static_cast<size_t>(pieces[i].mark)] += weight;
    if (!alignment.is_in_run(at[i])) continue;
    found[static_cast<size_t>(pieces[i].mark)] += weight * (written[at[i]] == pieces[i].token ? 1 : kRenamedShare);
  }
  for (const Mark side : {Mark::kRemoved, Mark::kAdded}) {
    const float weight = found[0] + found[static_cast<size_t>(side)];
    const float fit = weight / std::max(total[0] + total[static_cast<size_t>(side)], 1e-3F);
    if (fit > alignment.fit) std::tie(alignment.fit, alignment.found) = std::pair(fit, weight);
  }
}

}  // namespace

std::vector<lang::Token> names_among(std::span<const lang::Token> tokens) {
  std::vector<lang::Token> names;
  std::ranges::copy_if(tokens, std::back_inserter(names), is_name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<int> align_pieces(std::span<const Piece> pieces, std::span<const lang::Token> tokens,
                              const std::vector<bool>& may_stand_in) {
  enum Move : uint8_t { kStart, kMatch, kSkipPiece, kSkipToken };
  const size_t width = tokens.size() + 1;
  std::vector<uint8_t> moves((pieces.size() + 1) * width, kStart);
  std::vector<float> row(width);
  std::vector<float> costs(tokens.size());
  std::ranges::transform(tokens, costs.begin(), [](lang::Token token) { return kSkipCost * weight_of(token); });
  const std::vector<uint8_t> is_free(may_stand_in.begin(), may_stand_in.end());
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    const float gain = weight_of(piece.token) * (piece.mark == Mark::kKept ? kKeptGain : kChangedGain);
    const bool takes_stand_in = is_name(piece.token) && !is_free.empty();
    uint8_t* move = moves.data() + (i + 1) * width + 1;
    float diagonal = 0;
    for (size_t j = 0; j < tokens.size(); ++j) {
      const float above = row[j + 1];
      const float left = row[j] - costs[j];
      float best = std::max(above, left);
      move[j] = above >= left ? kSkipPiece : kSkipToken;
      const float matched = tokens[j] == piece.token ? gain : takes_stand_in && is_free[j] != 0 ? kStandInGain : 0;
      if (matched > 0 && diagonal + matched > best) {
        best = diagonal + matched;
        move[j] = kMatch;
      }
      diagonal = above;
      row[j + 1] = best;
    }
  }
  std::vector<int> position_of(pieces.size(), Alignment::kNone);
  size_t j = std::ranges::max_element(row) - row.begin();
  for (size_t i = pieces.size(); moves[i * width + j] != kStart;) {
    const uint8_t move = moves[i * width + j];
    if (move != kSkipToken) --i;
    if (move != kSkipPiece) --j;
    if (move == kMatch) position_of[i] = static_cast<int>(j);
  }
  return position_of;
}

Form::Form(std::vector<Piece> pieces, std::string scope_name)
    : pieces_(std::move(pieces)), scope_name_(std::move(scope_name)), names_(pieces_.size()) {
  std::ranges::transform(pieces_, names_.begin(), &Piece::token);
  names_ = names_among(names_);
}

void Form::add_landmarks(const Text& text, Range range) {
  const Range scope = text.scope_at(range.begin + range.size() / 2).range;
  const Range near{std::max(std::min(scope.begin, range.begin), range.begin - kLandmarkReach),
                   std::min(std::max(scope.end, range.end), range.end + kLandmarkReach)};
  std::vector<uint32_t> known(landmarks_.size());
  std::ranges::transform(landmarks_, known.begin(), &Landmark::hash);
  std::ranges::sort(known);
  std::vector<int> repeats;
  for_each_run(text.tokens(), near, [&](uint32_t hash, int at, bool is_shape) {
    repeats.clear();
    const size_t most = is_shape || !range.holds(at) ? kMostRepeats : kMostRepeatsWithin;
    if (std::ranges::binary_search(known, hash) || !text.runs().find(hash, most, repeats)) return;
    const float nearness = 1 - 0.75F * std::max({0, range.begin - at, at - range.end}) / kLandmarkReach;
    const float weight = nearness * (is_shape ? kShapeWeight : 1) / std::max<size_t>(1, repeats.size());
    landmarks_.push_back({hash, at - range.begin, weight, is_shape});
    if (known.empty() && range.holds(at)) own_votes_ += weight;
  });
}

std::vector<Form::Place> Form::places_in(const Text& text, const RunIndex& runs, float least_share) const {
  struct Vote {
    int start, at;
    float weight;
  };
  std::vector<Vote> votes;
  std::vector<int> positions;
  float total = 0;
  for (const Landmark& landmark : landmarks_) {
    positions.clear();
    runs.find(landmark.hash, landmark.is_shape ? kMostRepeats : kMostRepeatsWithin, positions);
    for (const int at : positions) votes.push_back({at - landmark.offset, at, landmark.weight});
    total += positions.empty() ? 0 : landmark.weight;
  }
  if (total < least_share * own_votes_) return {};
  std::ranges::sort(votes, {}, [](const Vote& vote) { return std::pair(vote.start, vote.at); });

  std::vector<Place> places;
  while (!votes.empty() && places.size() < kMostPlaces) {
    std::span<const Vote> best;
    double most = 0;
    double sum = 0;
    for (size_t first = 0, last = 0; last < votes.size(); ++last) {
      for (sum += votes[last].weight; votes[last].start - votes[first].start > kBand; ++first)
        sum -= votes[first].weight;
      if (sum > most) std::tie(most, best) = std::pair(sum, std::span(votes).subspan(first, last + 1 - first));
    }
    if (best.empty() || most < least_share * own_votes_ ||
        (!places.empty() && most < kLeastVoteShare * places.front().votes))
      break;
    auto middle = best.begin();
    for (double half = most / 2; (half -= middle->weight) > 0 && middle + 1 < best.end();) ++middle;
    const int start = middle->start;
    Place place{text.scope_at(middle->at), {}, static_cast<float>(most)};
    // A form that is no part of a definition may run over several.
    const Range bounds = scope_name_.empty() ? Range{0, static_cast<int>(text.tokens().size())} : place.scope.range;
    place.range.begin = std::clamp(start - kSlack, bounds.begin, bounds.end);
    place.range.end = std::clamp(start + static_cast<int>(pieces_.size()) + kSlack, place.range.begin, bounds.end);
    std::erase_if(votes, [&](const Vote& vote) {
      return std::abs(vote.start - start) <= kBand && (bounds.holds(vote.at) || vote.start == start);
    });
    places.push_back(std::move(place));
  }
  return places;
}

std::shared_ptr<const Alignment> Form::align(const Text& text, Range place) const {
  const std::span<const lang::Token> written = text.tokens(place);
  const std::vector<lang::Token> present = names_among(written);
  uint64_t key = hash_text({reinterpret_cast<const char*>(written.data()), written.size_bytes()});
  std::vector<lang::Token> missing;
  for (const Piece& piece : pieces_) {
    if (piece.mark == Mark::kKept || piece.mark == Mark::kOtherSite || !is_name(piece.token)) continue;
    if (std::ranges::binary_search(present, piece.token) || std::ranges::count(missing, piece.token) > 0) continue;
    if (!text.has(piece.token)) key = hash_mix(key, missing.emplace_back(piece.token));
  }
  return aligned_->get(key, [&] {
    Alignment alignment{{written.begin(), written.end()}};
    std::vector<bool> is_stranger(written.size());
    for (size_t at = 0; at < written.size(); ++at)
      is_stranger[at] = is_name(written[at]) && !std::ranges::binary_search(names_, written[at]);
    alignment.position_of = align_pieces(pieces_, written, is_stranger);
    const auto renames = find_renames(pieces_, written, alignment.position_of, missing);
    for (lang::Token& token : alignment.tokens) {
      if (const auto found = renames.find(token); found != renames.end()) token = found->second;
    }
    alignment.piece_at.assign(written.size(), Alignment::kNone);
    for (int i = 0; i < pieces_.size(); ++i) {
      int& at = alignment.position_of[i];
      if (at != Alignment::kNone && alignment.tokens[at] != pieces_[i].token) at = Alignment::kNone;
      if (at != Alignment::kNone) alignment.piece_at[at] = i;
    }
    measure_fit(pieces_, written, alignment);
    return alignment;
  });
}

}  // namespace tracevic::flaw
