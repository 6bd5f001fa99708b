#include "history/tracer.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "history/predecessor.h"

namespace tracevic::history {
namespace {

using Quality = LineMatch::Quality;

constexpr size_t kMostDonors = 12;
// A line that comes back is looked for among the removals of this many earlier revisions.
constexpr int kRestoreReach = 40;
constexpr float kLeastConfidence = 0.1F;

void note_neighbours(const LinePlace& place, const Delta& delta, int next_hunk, int most, Chain& chain) {
  const std::vector<git::Hunk>& hunks = delta.hunks();
  for (const int hunk : {next_hunk - 1, next_hunk}) {
    if (hunk < 0 || hunk >= hunks.size()) continue;
    const int distance = hunk < next_hunk ? place.line - hunks[hunk].new_end() : hunks[hunk].new_start - place.line - 1;
    if (distance <= most) chain.neighbours.push_back({place, hunk, distance});
  }
}

void describe(Step& step, const LineMatch& match, const Delta& source) {
  step.before = {&source.removed().lines, match.index};
  step.similarity = match.similarity;
  step.moved = !match.in_place;
  step.kind = match.quality == Quality::kGuess     ? StepKind::kRewritten
              : match.quality == Quality::kSimilar ? StepKind::kEdited
              : step.moved                         ? StepKind::kMoved
                                                   : StepKind::kReformatted;
}

/// Whether one hunk is the exact reverse of another, at about the same place.
bool undoes(const Delta& later, int later_hunk, const Delta& earlier, int earlier_hunk) {
  const auto tokens = [](const Side& side, int hunk) {
    return side.lines.tokens(side.starts[hunk], side.starts[hunk + 1]);
  };
  return std::abs(later.hunks()[later_hunk].new_start - earlier.hunks()[earlier_hunk].old_start) <= kRestoreReach &&
         std::ranges::equal(tokens(later.added(), later_hunk), tokens(earlier.removed(), earlier_hunk)) &&
         std::ranges::equal(tokens(later.removed(), later_hunk), tokens(earlier.added(), earlier_hunk));
}

bool is_better(const LineMatch& a, const LineMatch& b) {
  return std::pair(a.found(), a.quality == Quality::kNone ? 0 : a.score) >
         std::pair(b.found(), b.quality == Quality::kNone ? 0 : b.score);
}

}  // namespace

std::string_view name_of(StepKind kind) {
  constexpr std::array<std::string_view, 8> kNames{"created", "rewritten", "edited",  "reformatted",
                                                   "moved",   "restored",  "renamed", "copied"};
  return kNames[static_cast<size_t>(kind)];
}

std::vector<const FileHistory*> Tracer::open(const std::vector<std::pair<git::ObjectId, std::string>>& files) {
  if (files.size() > 1) history_.expect_logs(files);
  std::vector<FileHistoryPtr> loaded(files.size());
  parallel_for(files.size(), [&](size_t i) {
    if (!opened_.contains(files[i])) loaded[i] = load_file_history(history_, files[i].first, files[i].second);
  });
  std::vector<const FileHistory*> histories;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto [place, is_new] = opened_.try_emplace(files[i], loaded[i].get());
    if (is_new) files_.push_back(loaded[i]);
    histories.push_back(place->second);
  }
  return histories;
}

const FileHistory* Tracer::follow(const git::ObjectId& commit, const std::string& path, const TraceOptions& options) {
  if (!opened_.contains({commit, path}) && (!options.opens_files || followed_++ >= kMostOpenedFiles)) return nullptr;
  const FileHistory* file = open({{commit, path}}).front();
  return file->revisions.empty() ? nullptr : file;
}

Chain Tracer::trace(LinePlace start, LineText text, const TraceOptions& options) {
  Chain chain;
  float confidence = 1;
  for (LinePlace place = start; place.file != nullptr && confidence >= kLeastConfidence;) {
    if (chain.steps.size() >= kMostSteps) {
      chain.end = Chain::End::kLimit;
      break;
    }
    if (pass_untouched(place, text, chain, confidence, options)) continue;
    if (std::ranges::any_of(place.at().parents, [](const auto& parent) { return !parent.delta->readable(); })) {
      chain.end = Chain::End::kUnreadable;
      break;
    }
    Step& step = chain.steps.emplace_back(Step{.place = place, .after = text, .confidence = confidence});
    const Source source = explain(step, options);
    if (step.kind == StepKind::kRewritten) confidence *= std::clamp(step.similarity, 0.3F, 0.6F);
    chain.end = source.end;
    place = step.source = source.place;
    text = step.before;
  }
  return chain;
}

/// Moves `place` to a parent that has the line as it is, trying them in git blame's order. False if none has.
bool Tracer::pass_untouched(LinePlace& place, LineText text, Chain& chain, float confidence,
                            const TraceOptions& options) {
  const Revision& revision = place.at();
  for (const Revision::Parent& parent : revision.parents) {
    if (!parent.delta->readable()) return false;
    const Delta::Place found = parent.delta->place_of(place.line);
    if (found.added || parent.revision == kNoRevision) continue;
    if (!revision.is_merge && options.neighbour_distance >= 0) {
      note_neighbours(place, *parent.delta, found.hunk, options.neighbour_distance, chain);
    }
    if (revision.arrival != Revision::Arrival::kInPlace) {
      const StepKind kind = revision.arrival == Revision::Arrival::kCopied ? StepKind::kCopied : StepKind::kRenamed;
      chain.steps.push_back({place, kind, text, text, true, true, 1, confidence});
    }
    place = {place.file, parent.revision, found.old_line};
    return true;
  }
  const std::optional<LinePlace> renamed = revision.is_merge ? in_renamed_parent(place, options) : std::nullopt;
  if (renamed) place = *renamed;
  return renamed.has_value();
}

/// A merge can bring a line in from a branch on which the file still has its old name.
std::optional<LinePlace> Tracer::in_renamed_parent(const LinePlace& place, const TraceOptions& options) {
  const git::CommitPtr merge = history_.repository().commit(place.at().commit);
  if (merge->parents.size() == place.at().parents.size()) return std::nullopt;
  for (const git::ObjectId& parent : merge->parents) {
    if (history_.repository().file(parent, place.path())) continue;
    const auto earlier = find_predecessor(history_, *merge, parent, place.path(), place.at().blob);
    if (earlier->path.empty()) continue;
    const DeltaPtr delta = history_.delta(delta_key(earlier->blob, place.at().blob, place.path(), true));
    const Delta::Place found = delta->place_of(place.line);
    if (!delta->readable() || found.added) continue;
    if (const FileHistory* file = follow(parent, earlier->path, options)) return LinePlace{file, 0, found.old_line};
  }
  return std::nullopt;
}

const Delta& Tracer::with_text(const LinePlace& place, const Revision::Parent& parent) {
  if (!place.at().is_merge || parent.revision == kNoRevision) return *parent.delta;
  DeltaPtr& delta = merge_deltas_[&parent];
  if (!delta) delta = history_.delta({place.file->revisions[parent.revision].blob, place.at().blob, place.path()});
  return *delta;
}

/// Fills in what the step's commit did to the line, and says where the line came from.
Tracer::Source Tracer::explain(Step& step, const TraceOptions& options) {
  const LinePlace& place = step.place;
  LineMatch best;
  Source source;
  int index = 0;
  for (const Revision::Parent& parent : place.at().parents) {
    const Delta& delta = with_text(place, parent);
    if (!delta.readable()) return {.end = Chain::End::kUnreadable};
    const int hunk = delta.place_of(place.line).hunk;
    const LineMatch match =
        match_line(delta.added(), delta.added_index(hunk, place.line), delta.removed(), Reach::kSameDelta);
    if (step.delta != nullptr && !is_better(match, best)) continue;
    best = match;
    index = delta.added_index(hunk, place.line);
    step.delta = &delta;
    step.hunk = hunk;
    step.after = {&delta.added().lines, index};
    step.similarity = match.similarity;
    if (match.quality == Quality::kNone) continue;
    describe(step, match, delta);
    source.place = {place.file, parent.revision, delta.old_line_of(match.index)};
  }
  if (history_.repository().is_cut_off(place.at().commit)) return {.end = Chain::End::kCutOff};
  if (best.quality == Quality::kSame || place.at().is_merge || step.after.tokens().empty()) return source;
  if (const std::optional<Source> restored = find_in_removals(step, index)) return *restored;
  if (best.found() && best.in_place) return source;
  return find_in_donors(step, index, best, options).value_or(source);
}

const std::vector<Tracer::Donor>& Tracer::donors_of(const LinePlace& place) {
  const auto [donors, is_new] = donors_.try_emplace(&place.at());
  if (!is_new || place.at().is_merge) return donors->second;
  const ChangesPtr changes = history_.changes(*history_.repository().commit(place.at().commit));
  std::vector<DeltaKey> keys;
  for (const git::Change* change : likely_donors(*changes, place.path(), kMostDonors)) {
    keys.emplace_back(*change);
    donors->second.push_back({change->path});
  }
  const std::vector<DeltaPtr> deltas = history_.deltas(keys);
  for (size_t i = 0; i < deltas.size(); ++i) donors->second[i].delta = deltas[i];
  return donors->second;
}

std::optional<Tracer::Source> Tracer::find_in_donors(Step& step, int index, const LineMatch& to_beat,
                                                     const TraceOptions& options) {
  if (!options.opens_files && !donors_.contains(&step.place.at())) return std::nullopt;
  LineMatch best = to_beat;
  const Donor* from = nullptr;
  for (const Donor& donor : donors_of(step.place)) {
    const LineMatch match = match_line(step.delta->added(), index, donor.delta->removed(), Reach::kOtherDelta);
    if (step.kind == StepKind::kCreated) step.similarity = std::max(step.similarity, match.similarity);
    if (!is_better(match, best)) continue;
    best = match;
    from = &donor;
  }
  if (from == nullptr) return std::nullopt;
  describe(step, best, *from->delta);
  step.from_other_file = true;
  const FileHistory* file =
      follow(history_.repository().commit(step.place.at().commit)->first_parent(), from->path, options);
  if (file == nullptr) return Source{.end = Chain::End::kLimit};
  return Source{{file, 0, from->delta->old_line_of(best.index)}};
}

/// Finds the line among those that an earlier commit removed, as when a change is reverted and then applied again.
std::optional<Tracer::Source> Tracer::find_in_removals(Step& step, int index) {
  const FileHistory& file = *step.place.file;
  const uint32_t hash = step.delta->added().lines.hash(index);
  int revision = step.place.at().parents.front().revision;
  for (int walked = 0; walked < kRestoreReach && revision != kNoRevision; ++walked) {
    const Revision::Parent& parent = file.revisions[revision].parents.front();
    const bool searchable =
        !file.revisions[revision].is_merge && file.revisions[revision].arrival == Revision::Arrival::kInPlace;
    revision = parent.revision;
    if (!searchable || !parent.delta->removed().lines.holds(hash) || parent.delta->added().lines.holds(hash)) continue;
    const LineMatch match = match_line(step.delta->added(), index, parent.delta->removed(), Reach::kOtherDelta);
    const bool undoes_hunk =
        match.index >= 0 && undoes(*step.delta, step.hunk, *parent.delta, parent.delta->removed().hunk_of(match.index));
    if (match.similarity < 1 || (match.quality != Quality::kSame && !undoes_hunk)) continue;
    describe(step, match, *parent.delta);
    step.kind = StepKind::kRestored;
    return Source{{&file, parent.revision, parent.delta->old_line_of(match.index)}};
  }
  return std::nullopt;
}

}  // namespace tracevic::history
