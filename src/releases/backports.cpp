#include "releases/backports.h"

#include <algorithm>
#include <map>

#include "releases/markers.h"

namespace tracevic {
namespace {

constexpr float kSamePatch = 0.999F;
constexpr float kClosePatch = 0.8F;
constexpr float kAlikePatch = 0.5F;
constexpr float kLoosePatch = 0.25F;
constexpr float kSlightTurn = 0.1F;
constexpr int64_t kSameRound = int64_t{30} * 86400;
constexpr float kLeastTurn = 0.4F;      // Of Reading::applied, for a commit to have made the change.
constexpr float kTellingWeight = 6.0F;  // A lighter patch could be made in many places.
constexpr float kHeavyWeight = 60.0F;   // No two patches this heavy are close by chance.
constexpr size_t kTellingSubject = 20;
constexpr size_t kMostSizeRatio = 8;
constexpr size_t kMostContemporaries = 2000;
constexpr size_t kMostStrayFiles = 12;
constexpr int64_t kLongestLead = int64_t{180} * 86400;  // Of an upstream commit over a backport with a new date.

struct Candidate {
  CommitNumber number;
  CommitPtr commit;
  Markers markers;
  std::string id, subject;
  std::vector<DeltaPtr> deltas;
  std::optional<Event> event;
};

bool have_same_authorship(const Commit& a, const Commit& b) {
  return a.author_time == b.author_time && (a.author_email == b.author_email || a.author_name == b.author_name);
}

/// One subject holds the other, as when a backport gains a prefix, or both messages cite one CVE.
bool share_a_topic(const Candidate& a, const Candidate& b) {
  const auto holds = [](const std::string& whole, const std::string& part) {
    return part.size() >= kTellingSubject && whole.find(part) != std::string::npos;
  };
  return holds(a.subject, b.subject) || holds(b.subject, a.subject) ||
         std::ranges::find_first_of(a.markers.cves, b.markers.cves) != a.markers.cves.end();
}

class FormFinder {
 public:
  FormFinder(History& history, const Ancestry& ancestry, PathAtlas& atlas, Probe& probe)
      : history_(history),
        ancestry_(ancestry),
        probe_(probe),
        original_(ancestry.number(probe.subject().commit->id)),
        earlier_(probe.earlier()),
        own_line_(ancestry.descendants(original_)),
        presence_(ancestry, {}) {
    own_line_.add(earlier_);
    gather(atlas);
  }

  Presence find() {
    Candidate& original = *std::ranges::find(candidates_, original_, &Candidate::number);
    accept(original, true, Basis::kOriginal);
    follow_messages();
    for (Candidate& candidate : candidates_) {
      if (candidate.event) continue;
      if (is_undone_at(candidate.number) && is_second_try(candidate, original)) {
        accept(candidate, true, Basis::kSimilarity);
      } else if (is_of_similar_size(candidate, original)) {
        compare_patch(candidate, original);
      }
    }
    follow_messages();
    return std::move(presence_);
  }

 private:
  void gather(PathAtlas& atlas) {
    Repository& repository = history_.repository();
    std::map<CommitNumber, std::vector<DeltaPtr>> deltas{{original_, {}}};
    for (const std::string& path : probe_.subject().paths()) {
      const std::vector<PathAtlas::Edit> edits = atlas.edits(path);
      std::vector<DeltaKey> keys(edits.size());
      std::ranges::transform(edits, keys.begin(), &PathAtlas::Edit::key);
      for (size_t i = 0; DeltaPtr & delta : history_.deltas(keys))
        deltas[edits[i++].commit].push_back(std::move(delta));
    }
    deltas[original_].clear();
    for (const Subject::File& file : probe_.subject().files)
      deltas[original_].push_back(history_.delta({file.change.before, file.change.after}));
    // The commit that the subject was picked from may keep the code anywhere.
    for (const std::string& id : Markers(probe_.subject().commit->message).copies) {
      if (const auto named = ancestry_.find(repository.try_resolve(id).value_or(ObjectId()))) deltas[*named];
    }

    const Candidate original = read_candidates({original_}).front();
    for (const Candidate& other : read_candidates(contemporaries())) {
      const bool points_to_it = names(other.markers.copies, original) ||
                                have_same_authorship(*other.commit, *original.commit) || share_a_topic(other, original);
      if (points_to_it && deltas[other.number].empty()) deltas[other.number] = source_deltas(*other.commit);
    }

    std::vector<CommitNumber> numbers;
    numbers.reserve(deltas.size());
    for (const auto& entry : deltas) numbers.push_back(entry.first);
    ancestry_.sort(numbers);
    candidates_ = read_candidates(numbers);
    for (Candidate& candidate : candidates_) candidate.deltas = std::move(deltas[candidate.number]);
  }

  std::vector<Candidate> read_candidates(const std::vector<CommitNumber>& numbers) const {
    std::vector<ObjectId> ids(numbers.size());
    std::ranges::transform(numbers, ids.begin(), [&](CommitNumber number) { return ancestry_.graph().id(number); });
    std::vector<Candidate> read;
    for (const CommitPtr& commit : history_.repository().commits(ids))
      read.push_back({numbers[read.size()], commit, Markers(commit->message), commit->id.hex(), commit->subject()});
    return read;
  }

  int64_t distance_in_time(CommitNumber commit) const {
    const Commit& original = *probe_.subject().commit;
    const int64_t time = ancestry_.graph().time(commit);
    return std::min(std::abs(time - original.author_time), std::abs(time - original.commit_time));
  }

  /// The commits of other branches that were made closest to when the original was written or committed. A copy among
  /// them may be in a file that the lineage does not name, since it does not see the moves on newer branches.
  std::vector<CommitNumber> contemporaries() const {
    const CommitGraph& graph = ancestry_.graph();
    const Commit& original = *probe_.subject().commit;

    std::vector<CommitNumber> found;
    for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
      if (graph.time(commit) >= original.author_time - kLongestLead && !own_line_[commit] &&
          ancestry_.is_covered(commit) && graph.parents(commit).size() == 1)
        found.push_back(commit);
    }
    std::ranges::sort(found, [&](CommitNumber a, CommitNumber b) {
      return distance_in_time(a) != distance_in_time(b) ? distance_in_time(a) < distance_in_time(b)
                                                        : ancestry_.comes_before(a, b);
    });
    found.resize(std::min(found.size(), kMostContemporaries));
    return found;
  }

  std::vector<DeltaPtr> source_deltas(const Commit& commit) const {
    std::vector<DeltaKey> keys;
    for (const ChangesPtr changes = history_.changes(commit); const Change& change : changes->files) {
      if (keys.size() < kMostStrayFiles && history_.shared().is_source(change.path))
        keys.push_back({change.before, change.after});
    }
    return history_.deltas(keys);
  }

  void accept(Candidate& candidate, bool adds, Basis basis) {
    candidate.event = {candidate.number, adds, basis};
    forms_.push_back(&candidate);
    presence_.add(*candidate.event);
  }

  bool is_undone_at(CommitNumber commit) const { return presence_.ever_held(commit) && !presence_.holds(commit); }

  /// After a revert, the same topic is enough: the new remedy is meant to differ.
  static bool is_second_try(const Candidate& candidate, const Candidate& original) {
    return candidate.markers.reverts.empty() && !candidate.subject.starts_with("Revert") &&
           share_a_topic(candidate, original);
  }

  /// Markers chain, so each form that is found is compared with all candidates in turn.
  void follow_messages() {
    for (; followed_ < forms_.size(); ++followed_) {
      for (Candidate& candidate : candidates_) {
        if (!candidate.event) compare_message(candidate, *forms_[followed_]);
      }
    }
  }

  /// Whether one of `ids` is the form's own, or one that it was copied from.
  static bool names(const std::vector<std::string>& ids, const Candidate& form) {
    return std::ranges::any_of(ids, [&](const std::string& id) {
      return ids_agree(id, form.id) || (form.markers.copies.size() == 1 && ids_agree(id, form.markers.copies.front()));
    });
  }

  void compare_message(Candidate& candidate, const Candidate& form) {
    const bool adds = form.event->adds;
    const bool quotes_subject = candidate.markers.reverts.empty() && candidate.subject.starts_with("Revert \"") &&
                                candidate.subject == "Revert \"" + form.subject + '"';
    if (names(candidate.markers.reverts, form) || (quotes_subject && likeness(candidate, !adds) >= kAlikePatch))
      return accept(candidate, !adds, Basis::kMarker);
    // A squash names several commits, and only those that make this change are forms of it.
    const bool is_named = names(form.markers.copies, candidate) &&
                          (form.markers.copies.size() == 1 || candidate.subject == form.subject ||
                           form.number == original_ || likeness(candidate, adds) >= kAlikePatch);
    if (is_named || names(candidate.markers.copies, form)) return accept(candidate, adds, Basis::kMarker);

    if (earlier_[candidate.number] || !have_same_authorship(*candidate.commit, *form.commit)) return;
    // The commits of one series often share a date.
    if (candidate.subject == form.subject || share_a_topic(candidate, form) || likeness(candidate, adds) >= kClosePatch)
      accept(candidate, adds, Basis::kAuthorship);
  }

  static bool is_of_similar_size(const Candidate& a, const Candidate& b) {
    const auto size = [](const Candidate& candidate) {
      size_t bytes = 64;
      for (const DeltaPtr& delta : candidate.deltas) bytes += delta->added_text().size() + delta->removed_text().size();
      return bytes;
    };
    return size(a) < kMostSizeRatio * size(b) && size(b) < kMostSizeRatio * size(a);
  }

  static Patch patch_of(const Candidate& candidate) {
    Patch patch;
    for (const DeltaPtr& delta : candidate.deltas) patch.add(*delta);
    return patch;
  }

  float likeness(const Candidate& candidate, bool adds) const {
    return patch_of(candidate).likeness(adds ? probe_.patch() : inverse_);
  }

  void compare_patch(Candidate& candidate, const Candidate& original) {
    const std::span<const CommitNumber> parents = ancestry_.graph().parents(candidate.number);
    const Patch patch = patch_of(candidate);
    const float forward = patch.likeness(probe_.patch());
    const float backward = patch.likeness(inverse_);
    const bool is_earlier = earlier_[candidate.number];
    const bool same_topic = !is_earlier && share_a_topic(candidate, original);
    // Branches tend to get a change within days of each other.
    const bool is_timely = !own_line_[candidate.number] && distance_in_time(candidate.number) <= kSameRound;
    if (parents.empty() || (forward < (same_topic || is_timely ? kLoosePatch : kAlikePatch) && backward < kClosePatch))
      return;

    // The same edit is often made in several places, so the code at the subject's own sites has a say.
    const Reading before = probe_.read(parents.front());
    const Reading after = probe_.read(candidate.number);
    const auto basis = [](float share) { return share >= kSamePatch ? Basis::kPatch : Basis::kSimilarity; };
    if (backward >= kClosePatch && after.only_undoes(before) && !probe_.may_replace(*candidate.commit))
      return accept(candidate, false, basis(backward));
    // A branch that has the change gains nothing from a look-alike, and must not lose the change when that is reverted.
    if (presence_.holds(candidate.number)) return;
    const bool turns = is_earlier ? forward >= kClosePatch && before.is_as_before() && after.has_change()
                                  : after.found > 0 && after.applied - before.applied >= kLeastTurn;
    const bool is_elsewhere = before.is_as_before() && after.is_as_before();
    const bool is_telling = (forward >= kSamePatch && patch.weight() >= kTellingWeight) ||
                            (forward >= kClosePatch && patch.weight() >= kHeavyWeight);
    const bool speaks_for_itself =
        !is_earlier && !is_elsewhere && !before.has_change() && (same_topic ? forward >= kAlikePatch : is_telling);
    const bool leans_to_it = after.found == 0 || after.applied - before.applied >= kSlightTurn;
    const bool is_borne_out = leans_to_it && (same_topic || (is_timely && forward >= kAlikePatch));
    if (turns || speaks_for_itself || is_borne_out) accept(candidate, true, basis(forward));
  }

  History& history_;
  const Ancestry& ancestry_;
  Probe& probe_;
  Patch inverse_ = probe_.patch().inverse();
  CommitNumber original_;
  const BitSet& earlier_;
  BitSet own_line_;  // Those and the original's descendants.
  Presence presence_;
  std::vector<Candidate> candidates_;
  std::vector<const Candidate*> forms_;
  size_t followed_ = 0;
};

}  // namespace

Presence find_forms(History& history, const Ancestry& ancestry, PathAtlas& atlas, Probe& probe) {
  return FormFinder(history, ancestry, atlas, probe).find();
}

}  // namespace tracevic
