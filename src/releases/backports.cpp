#include "releases/backports.h"

#include <algorithm>
#include <unordered_set>

#include "base/parallel.h"
#include "releases/suspects.h"

namespace tracevic::releases {
namespace {

constexpr float kSamePatch = 0.999F;
constexpr float kClosePatch = 0.8F;
constexpr float kAlikePatch = 0.5F;
constexpr float kLoosePatch = 0.25F;
constexpr float kLeastTurn = 0.4F;  // Of Reading::applied, for a commit to have made the change.
constexpr float kSlightTurn = 0.1F;
constexpr float kTellingWeight = 6.0F;  // A lighter patch could be made in many places.
constexpr float kHeavyWeight = 60.0F;   // No two patches this heavy are close by chance.
constexpr size_t kMostSizeRatio = 8;
constexpr size_t kShortestSubject = 10;  // That tells one commit of a series from the others.
constexpr size_t kTrivialBytes = 64;
constexpr int64_t kSameRound = int64_t{30} * 86400;  // Most branches get a change within this time.

bool is_of_similar_size(const Suspect& a, const Suspect& b) {
  return std::max(a.bytes, b.bytes) + kTrivialBytes < kMostSizeRatio * (std::min(a.bytes, b.bytes) + kTrivialBytes);
}

bool is_revert(const Suspect& suspect) {
  return !suspect.markers.reverts.empty() || suspect.subject.starts_with("Revert");
}

/// After a revert, any change to code on the same topic is enough: the new remedy is meant to differ.
bool is_second_try(const Suspect& suspect, const Suspect& original) {
  return suspect.bytes > 0 && !is_revert(suspect) && suspect.shares_a_topic_with(original);
}

class FormFinder {
 public:
  FormFinder(history::History& history, const history::Ancestry& ancestry, const history::PathAtlas& atlas,
             Digests& digests, Probe& probe)
      : ancestry_(ancestry),
        digests_(digests),
        probe_(probe),
        suspects_(gather_suspects(history, ancestry, atlas, probe)),
        original_(*std::ranges::find(suspects_, ancestry.number(probe.subject().commit->id), &Suspect::number)),
        later_(ancestry.descendants(original_.number)),
        presence_(ancestry, {}) {}

  Presence find() {
    accept(original_, true, Basis::kOriginal);
    follow_messages();
    std::vector<Resemblance> resemblances(suspects_.size());
    parallel_for(suspects_.size(), [&](size_t i) { resemblances[i] = resemblance_of(suspects_[i]); });
    for (size_t i = 0; i < suspects_.size(); ++i) {
      const Suspect& suspect = suspects_[i];
      if (accepted_.contains(suspect.number)) continue;
      if (is_undone_at(suspect.number) && is_second_try(suspect, original_)) {
        accept(suspect, true, Basis::kSimilarity);
      } else {
        compare_patch(suspect, resemblances[i]);
      }
    }
    follow_messages();
    return std::move(presence_);
  }

 private:
  struct Form {
    const Suspect* suspect;
    bool adds;
  };

  struct Resemblance {
    float forward = 0, backward = 0;  // To the change, and to its inverse.
    float weight = 0;
  };

  Resemblance resemblance_of(const Suspect& suspect) const {
    if (!is_of_similar_size(suspect, original_)) return {};
    const std::shared_ptr<const change::Patch> patch = digests_.patch(suspect.changes);
    return {patch->likeness(probe_.patch()), patch->likeness(inverse_), patch->weight()};
  }

  void accept(const Suspect& suspect, bool adds, Basis basis) {
    accepted_.insert(suspect.number);
    forms_.push_back({&suspect, adds});
    presence_.add({suspect.number, adds, basis});
  }

  bool is_undone_at(history::CommitNumber commit) const {
    return presence_.ever_held(commit) && !presence_.holds(commit);
  }

  /// Markers chain, so each form that is found is compared with all suspects in turn.
  void follow_messages() {
    for (; followed_ < forms_.size(); ++followed_) {
      for (const Form form = forms_[followed_]; const Suspect& suspect : suspects_) {
        if (!accepted_.contains(suspect.number)) compare_message(suspect, *form.suspect, form.adds);
      }
    }
  }

  void compare_message(const Suspect& suspect, const Suspect& form, bool adds) {
    const bool quotes_subject = suspect.markers.reverts.empty() && suspect.subject.starts_with("Revert \"") &&
                                suspect.subject == "Revert \"" + form.subject + '"';
    if (form.is_among(suspect.markers.reverts) || (quotes_subject && likeness(suspect, !adds) >= kAlikePatch))
      return accept(suspect, !adds, Basis::kMarker);
    // A squash names several commits, and only those that make this change are forms of it.
    const bool is_named = suspect.is_among(form.markers.copies) &&
                          (form.markers.copies.size() == 1 || suspect.subject == form.subject ||
                           form.number == original_.number || likeness(suspect, adds) >= kAlikePatch);
    if (is_named || form.is_among(suspect.markers.copies)) return accept(suspect, adds, Basis::kMarker);

    if (probe_.earlier()[suspect.number] || !suspect.has_authorship_of(form)) return;
    if (suspect.subject == form.subject && suspect.subject.size() >= kShortestSubject)
      return accept(suspect, adds, Basis::kAuthorship);
    // The commits of one series often share a date, a topic and even their edit.
    if (suspect.bytes == 0 || is_revert(suspect) != is_revert(form)) return;
    if (suspect.subject != form.subject && !suspect.shares_a_topic_with(form) && likeness(suspect, adds) < kClosePatch)
      return;
    if (const Reading after = probe_.read(suspect.number); adds ? !after.is_as_before() : !after.shows_change())
      accept(suspect, adds, Basis::kAuthorship);
  }

  float likeness(const Suspect& suspect, bool adds) const {
    return digests_.patch(suspect.changes)->likeness(adds ? probe_.patch() : inverse_);
  }

  /// Made on another branch at about the same time as the original.
  bool is_timely(const Suspect& suspect) const {
    const git::Commit& commit = *suspect.commit;
    return !probe_.earlier()[suspect.number] && !later_[suspect.number] &&
           std::min(distance_in_time(commit.author_time, *original_.commit),
                    distance_in_time(commit.commit_time, *original_.commit)) <= kSameRound;
  }

  void compare_patch(const Suspect& suspect, const Resemblance& resemblance) {
    const std::span<const history::CommitNumber> parents = ancestry_.graph().parents(suspect.number);
    const auto [forward, backward, weight] = resemblance;
    const bool is_earlier = probe_.earlier()[suspect.number];
    const bool same_topic = !is_earlier && suspect.shares_a_topic_with(original_);
    const bool timely = is_timely(suspect);
    if (parents.empty() || (forward < (same_topic || timely ? kLoosePatch : kAlikePatch) && backward < kClosePatch))
      return;

    // The same edit is often made in several places, so the code at the subject's own sites has a say.
    const Reading before = probe_.read(parents.front());
    const Reading after = probe_.read(suspect.number);
    const auto basis = [](float share) { return share >= kSamePatch ? Basis::kPatch : Basis::kSimilarity; };
    const bool undoes = backward >= kSamePatch
                            ? after.lacks_change()
                            : backward >= kClosePatch && after.is_as_before() && after.has_no_text_beyond(before);
    if (undoes && before.has_change() && !probe_.may_replace(*suspect.commit))
      return accept(suspect, false, basis(backward));
    // A branch that has the change gains nothing from a look-alike, and must not lose the change when that is reverted.
    if (presence_.holds(suspect.number)) return;
    const bool turns = is_earlier ? forward >= kClosePatch && before.is_as_before() && after.has_change()
                                  : after.found > 0 && after.applied - before.applied >= kLeastTurn;
    const bool is_elsewhere = before.is_as_before() && after.is_as_before();
    const bool is_telling =
        (forward >= kSamePatch && weight >= kTellingWeight) || (forward >= kClosePatch && weight >= kHeavyWeight);
    const bool speaks_for_itself =
        !is_earlier && !is_elsewhere && !before.has_change() && (same_topic ? forward >= kAlikePatch : is_telling);
    const bool is_borne_out = timely && (same_topic || forward >= kAlikePatch) &&
                              (after.found == 0 || after.applied - before.applied >= kSlightTurn);
    if (turns || speaks_for_itself || is_borne_out) accept(suspect, true, basis(forward));
  }

  const history::Ancestry& ancestry_;
  Digests& digests_;
  Probe& probe_;
  change::Patch inverse_ = probe_.patch().inverse();
  std::vector<Suspect> suspects_;
  const Suspect& original_;
  BitSet later_;  // The original's descendants.
  Presence presence_;
  std::vector<Form> forms_;
  std::unordered_set<history::CommitNumber> accepted_;
  size_t followed_ = 0;
};

}  // namespace

Presence find_forms(history::History& history, const history::Ancestry& ancestry, const history::PathAtlas& atlas,
                    Digests& digests, Probe& probe) {
  return FormFinder(history, ancestry, atlas, digests, probe).find();
}

}  // namespace tracevic::releases
