#include "evidence/versions.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "evidence/candidate.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostVersions = 120;
constexpr size_t kMostReadFiles = 3;
constexpr size_t kMostMergeDeltas = 4;
constexpr int kNearFix = 6;     // In lines.
constexpr int kLeeway = 20;     // How many lines longer a region may have been, on each side.
constexpr int kLeastLines = 2;  // Of code. A region with fewer does not exist yet.

/// The line whose chain the region follows when its code moves: the oldest one at the flaw.
const TracedLine* choose_guide(const Region& region, const std::vector<TracedLine>& lines) {
  const TracedLine* guide = nullptr;
  std::pair<int, int64_t> best{std::numeric_limits<int>::max(), 0};
  for (const TracedLine& line : lines) {
    if (!region.holds(line.file, line.line) || line.chain.steps.empty()) continue;
    const bool is_telling = line.file->lines.is_code(line.line) && total_weight(line.text().tokens()) >= 2;
    const std::pair<int, int64_t> own{(is_telling ? 0 : 2) + (line.distance <= kNearFix ? 0 : 1),
                                      line.chain.steps[origin_of(line.chain)].place.at().time};
    if (own >= best) continue;
    best = own;
    guide = &line;
  }
  return guide;
}

/// Walks back through a file's revisions with the region's lines.
class Replay {
 public:
  Replay(history::History& history, const Region& region, const TracedLine* guide)
      : history_(history),
        guide_(guide),
        place_{region.file->history, 0, guide != nullptr ? guide->line : region.first},
        first_(region.first),
        above_(place_.line - region.first),
        below_(region.end - place_.line) {
    versions_.all.push_back({.code = region.before});
  }

  Versions run() {
    while (versions_.all.size() < kMostVersions && !code().empty() && place_.revision < place_.file->revisions.size()) {
      if (!pass_revision()) break;
    }
    return std::move(versions_);
  }

 private:
  const Code& code() const { return versions_.all.back().code; }
  int end() const { return first_ + static_cast<int>(code().size()); }

  /// The hunks that add lines of the region or remove lines within it.
  std::span<const git::Hunk> hunks_at_region(const Delta& delta) const {
    const std::span<const git::Hunk> hunks = delta.hunks();
    const auto first = std::ranges::upper_bound(hunks, first_, {}, &git::Hunk::new_end);
    return {first, std::ranges::lower_bound(first, hunks.end(), end(), {}, &git::Hunk::new_start)};
  }

  /// Of a merge's parents, the one that has the guide, and then the one that differs least in the region.
  const Revision::Parent& choose_parent() const {
    return *std::ranges::min_element(place_.at().parents, {}, [&](const Revision::Parent& parent) {
      int changed = 0;
      for (const git::Hunk& hunk : hunks_at_region(*parent.delta)) changed += hunk.old_count + hunk.new_count;
      return std::pair(parent.delta->place_of(place_.line).added, changed);
    });
  }

  /// Goes to the next older revision. False if that cannot be read.
  bool pass_revision() {
    const Revision& revision = place_.at();
    const Revision::Parent& parent = choose_parent();
    const Delta* delta = parent.delta.get();
    if (!delta->readable()) return false;
    if (hunks_at_region(*delta).empty()) {
      const int shift = delta->place_of(first_).old_line - first_;
      first_ += shift;
      place_ = {place_.file, parent.revision, place_.line + shift};
      return parent.revision != history::kNoRevision;
    }
    if (revision.is_merge && parent.revision != history::kNoRevision) {
      if (versions_.deltas.size() == kMostMergeDeltas) return false;
      const history::DeltaKey with_text(place_.file->revisions[parent.revision].blob, revision.blob, place_.path());
      delta = versions_.deltas.emplace_back(history_.delta(with_text)).get();
      if (!delta->readable()) return false;
    }

    const Delta::Place found = delta->place_of(place_.line);
    const history::LinePlace source = found.added ? source_of_guide() : history::LinePlace();
    if (found.added && source.file == nullptr) guide_ = nullptr;
    Version older = undo(*delta);
    place_ = {place_.file, parent.revision, found.added ? delta->hunks()[found.hunk].old_start : found.old_line};
    if (source.file != nullptr) {
      const bool is_here = source.file == place_.file && source.revision == place_.revision && source.line >= first_ &&
                           source.line < first_ + std::ssize(older.code);
      place_ = source;
      if (!is_here && !read_source(older)) return false;
    }
    trim(older.code);
    if (!is_short(older.code) || !is_short(older.removed)) return false;
    const auto is_code = [](const history::LineText& line) { return line.lines->is_code(line.index); };
    if (guide_ == nullptr && std::ranges::count_if(older.code, is_code) < kLeastLines) older.code.clear();

    Version& newer = versions_.all.back();
    newer.made_by = &revision;
    newer.removed = std::exchange(older.removed, {});
    newer.added = std::exchange(older.added, {});
    versions_.all.push_back(std::move(older));
    return true;
  }

  /// Where the current revision's commit took the guide from; nowhere if it wrote it.
  history::LinePlace source_of_guide() const {
    for (const Step& step : guide_ != nullptr ? std::span(guide_->chain.steps) : std::span<const Step>()) {
      if (step.place.at().commit == place_.at().commit) return step.source;
    }
    return {};
  }

  /// The region's lines before `delta`, with those that differ. Moves `first_` to the older revision.
  Version undo(const Delta& delta) {
    Version older;
    const std::span<const git::Hunk> hunks = hunks_at_region(delta);
    const auto copy = [&](Code& to, int from, int until) {
      for (int line = std::max(from, first_); line < std::min(until, end()); ++line)
        to.push_back(code()[line - first_]);
    };
    int next = first_;
    for (const git::Hunk& hunk : hunks) {
      copy(older.code, next, hunk.new_start);
      copy(older.added, hunk.new_start, hunk.new_end());
      const int start = delta.removed().starts[&hunk - delta.hunks().data()];
      for (int line = start; line < start + hunk.old_count; ++line) {
        older.code.push_back({&delta.removed().lines, line});
        if (older.removed.size() < above_ + below_ + 2 * kLeeway) older.removed.push_back(older.code.back());
      }
      next = hunk.new_end();
    }
    copy(older.code, next, end());
    first_ = hunks.front().old_start - std::max(0, hunks.front().new_start - first_);
    return older;
  }

  /// Takes the region's older lines from around `place_`, where the code stood before it moved.
  bool read_source(Version& older) {
    if (versions_.texts.size() == kMostReadFiles) return false;
    const git::BlobPtr& text = versions_.texts.emplace_back(history_.repository().blob(place_.at().blob));
    if (!text) return false;
    const Lines& lines = *versions_.lines.emplace_back(
        std::make_unique<const Lines>(Lines::as_excerpt(*text, lang::language_for(place_.path()))));
    older = {.added = code()};
    first_ = std::max(0, place_.line - above_);
    for (int line = first_; line < std::min(lines.size(), place_.line + below_); ++line)
      older.code.push_back({&lines, line});
    older.removed = older.code;
    return true;
  }

  /// A hunk that reaches into the region may have removed much else.
  void trim(Code& older) {
    const int size = static_cast<int>(older.size());
    const int end = std::clamp(place_.line + below_ + kLeeway - first_, 0, size);
    const int first = std::clamp(place_.line - above_ - kLeeway - first_, 0, end);
    older = Code(older.begin() + first, older.begin() + end);
    first_ += first;
  }

  history::History& history_;
  const TracedLine* guide_;   // Null once the replay has passed the commit that wrote it.
  history::LinePlace place_;  // Of the guide, or of where it would be.
  int first_;                 // The region's first line in that revision.
  int above_, below_;         // The region's reach from the guide, just before the fix.
  Versions versions_;
};

}  // namespace

Versions read_versions(history::History& history, const Region& region, const std::vector<TracedLine>& lines) {
  return Replay(history, region, choose_guide(region, lines)).run();
}

}  // namespace tracevic::evidence
