#include "releases/backports.h"

#include <algorithm>
#include <map>

#include "releases/markers.h"

namespace tracevic {
namespace {

constexpr float kSamePatch = 0.999F;
constexpr float kClosePatch = 0.8F;
constexpr float kAlikePatch = 0.5F;
constexpr float kLeastTurn = 0.4F;      // Of Reading::applied, for a commit to have made the change.
constexpr float kTellingWeight = 6.0F;  // A lighter patch could be made in many places.
constexpr float kHeavyWeight = 60.0F;   // No two patches this heavy are close by chance.
constexpr size_t kTellingSubject = 20;
constexpr size_t kMostSizeRatio = 8;

struct Candidate {
  CommitNumber number;
  CommitPtr commit;
  Markers markers;
  std::string id, subject;
  std::vector<DeltaPtr> deltas;
  std::optional<Event> event;
};

class FormFinder {
 public:
  FormFinder(History& history, const Ancestry& ancestry, PathAtlas& atlas, Probe& probe)
      : history_(history),
        ancestry_(ancestry),
        probe_(probe),
        original_(ancestry.number(probe.subject().commit->id)),
        earlier_(ancestry.ancestors(original_)) {
    gather(atlas);
  }

  std::vector<Event> find() {
    Candidate& original = *std::ranges::find(candidates_, original_, &Candidate::number);
    accept(original, true, Basis::kOriginal);
    follow_messages();
    for (Candidate& candidate : candidates_) {
      if (!candidate.event && is_of_similar_size(candidate, original)) compare_patch(candidate, original);
    }
    follow_messages();
    std::vector<Event> events;
    events.reserve(forms_.size());
    for (const Candidate* form : forms_) events.push_back(*form->event);
    return events;
  }

 private:
  void gather(PathAtlas& atlas) {
    Repository& repository = history_.repository();
    std::map<CommitNumber, std::vector<DeltaPtr>> deltas{{original_, {}}};
    for (const std::string& path : probe_.subject().paths()) {
      const std::vector<PathAtlas::Edit>& edits = atlas.edits(path);
      std::vector<DeltaKey> keys(edits.size());
      std::ranges::transform(edits, keys.begin(), &PathAtlas::Edit::key);
      for (size_t i = 0; DeltaPtr & delta : history_.deltas(keys))
        deltas[ancestry_.number(edits[i++].commit)].push_back(std::move(delta));
    }
    deltas[original_].clear();
    for (const Subject::File& file : probe_.subject().files)
      deltas[original_].push_back(history_.delta({file.change.before, file.change.after}));
    // The commit that the subject was picked from may keep the code anywhere.
    for (const std::string& id : Markers(probe_.subject().commit->message).copies) {
      if (const auto named = ancestry_.find(repository.try_resolve(id).value_or(ObjectId()))) deltas[*named];
    }

    std::vector<CommitNumber> numbers;
    numbers.reserve(deltas.size());
    for (const auto& entry : deltas) numbers.push_back(entry.first);
    ancestry_.sort(numbers);
    std::vector<ObjectId> ids(numbers.size());
    std::ranges::transform(numbers, ids.begin(), [&](CommitNumber number) { return ancestry_.graph().id(number); });
    for (const CommitPtr& commit : repository.commits(ids)) {
      const CommitNumber number = numbers[candidates_.size()];
      candidates_.push_back(
          {number, commit, Markers(commit->message), commit->id.hex(), commit->subject(), std::move(deltas[number])});
    }
  }

  void accept(Candidate& candidate, bool adds, Basis basis) {
    candidate.event = {candidate.number, adds, basis};
    forms_.push_back(&candidate);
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

    const Commit& commit = *candidate.commit;
    if (earlier_[candidate.number] || commit.author_time != form.commit->author_time) return;
    if (commit.author_email != form.commit->author_email && commit.author_name != form.commit->author_name) return;
    if (candidate.subject == form.subject || likeness(candidate, adds) >= kClosePatch)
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

  /// One subject holds the other, as when a backport gains a prefix, or both messages cite one CVE.
  static bool share_a_topic(const Candidate& a, const Candidate& b) {
    const auto holds = [](const std::string& whole, const std::string& part) {
      return part.size() >= kTellingSubject && whole.find(part) != std::string::npos;
    };
    return a.subject == b.subject || holds(a.subject, b.subject) || holds(b.subject, a.subject) ||
           std::ranges::find_first_of(a.markers.cves, b.markers.cves) != a.markers.cves.end();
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
    if (parents.empty() || (forward < (same_topic ? kAlikePatch / 2 : kAlikePatch) && backward < kClosePatch)) return;

    // The same edit is often made in several places, so the code at the subject's own sites has a say.
    const Reading before = probe_.read(parents.front());
    const Reading after = probe_.read(candidate.number);
    const auto basis = [](float share) { return share >= kSamePatch ? Basis::kPatch : Basis::kSimilarity; };
    if (backward >= kClosePatch && before.has_change() && after.is_as_before() &&
        !probe_.may_replace(*candidate.commit))
      return accept(candidate, false, basis(backward));
    const bool turns = is_earlier ? forward >= kClosePatch && before.is_as_before() && after.has_change()
                                  : after.found > 0 && after.applied - before.applied >= kLeastTurn;
    const bool is_elsewhere = before.is_as_before() && after.is_as_before();
    const bool is_telling = (forward >= kSamePatch && patch.weight() >= kTellingWeight) ||
                            (forward >= kClosePatch && patch.weight() >= kHeavyWeight);
    const bool speaks_for_itself =
        !is_earlier && !is_elsewhere && !before.has_change() && (same_topic ? forward >= kAlikePatch : is_telling);
    if (turns || speaks_for_itself) accept(candidate, true, basis(forward));
  }

  History& history_;
  const Ancestry& ancestry_;
  Probe& probe_;
  Patch inverse_ = probe_.patch().inverse();
  CommitNumber original_;
  BitSet earlier_;  // The original's ancestors.
  std::vector<Candidate> candidates_;
  std::vector<const Candidate*> forms_;
  size_t followed_ = 0;
};

}  // namespace

std::vector<Event> find_forms(History& history, const Ancestry& ancestry, PathAtlas& atlas, Probe& probe) {
  return FormFinder(history, ancestry, atlas, probe).find();
}

}  // namespace tracevic
