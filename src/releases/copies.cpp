#include "releases/copies.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/parallel.h"

namespace tracevic::releases {
namespace {

using history::CommitNumber;

// How alike two patches are, from 0 to 1.
constexpr float kSamePatch = 0.999F, kClosePatch = 0.8F, kAlikePatch = 0.5F, kLoosePatch = 0.25F;
constexpr float kTellingWeight = 6;      // A lighter patch could be made in many places.
constexpr float kHeavyWeight = 30;       // No other patch holds most of one this heavy by chance.
constexpr size_t kShortestSubject = 10;  // That tells one commit of a series from the others.
constexpr size_t kTellingSubject = 20;
constexpr int64_t kDay = 86400;
constexpr int64_t kSameRound = 30 * kDay;     // Most branches get a change within this time.
constexpr int64_t kLongestLead = 180 * kDay;  // Of an upstream commit over a backport with a new date.
constexpr size_t kMostContemporaries = 2000;
constexpr size_t kMostStrayFiles = 12;

/// "Fix issue 12" is not in "Fix issue 123".
bool holds_phrase(std::string_view whole, std::string_view part) {
  const size_t at = part.size() < kTellingSubject ? std::string_view::npos : whole.find(part);
  if (at == std::string_view::npos) return false;
  whole.remove_prefix(at + part.size());
  return whole.empty() || std::isalnum(static_cast<unsigned char>(whole.front())) == 0;
}

/// How far a time is from when a commit was written or committed, whichever is nearer.
int64_t distance_in_time(int64_t time, const git::Commit& commit) {
  return std::min(std::abs(time - commit.author_time), std::abs(time - commit.commit_time));
}

}  // namespace

bool CopyFinder::Suspect::is_among(const std::vector<std::string>& ids) const {
  return std::ranges::any_of(ids, [&](const std::string& other) {
    return (!id.empty() && change::ids_agree(other, id)) ||
           (markers.copies.size() == 1 && change::ids_agree(other, markers.copies.front()));
  });
}

bool CopyFinder::Suspect::has_authorship_of(const Suspect& other) const {
  return commit->author_time == other.commit->author_time &&
         (commit->author_email == other.commit->author_email || commit->author_name == other.commit->author_name);
}

bool CopyFinder::Suspect::shares_a_topic_with(const Suspect& other) const {
  return holds_phrase(subject, other.subject) || holds_phrase(other.subject, subject) ||
         std::ranges::find_first_of(markers.cves, other.markers.cves) != markers.cves.end();
}

/// Compares the suspects with one change, and with each copy of it that turns up.
class CopyFinder::Search {
 public:
  Search(CopyFinder& finder, const Suspect& original, const BitSet& earlier)
      : finder_(finder),
        original_(original),
        earlier_(earlier),
        patch_(*finder.patch_of(original)),
        suspects_(finder.gather(original, earlier)) {}

  std::vector<Event> run(const BitSet& passed_over) {
    forms_.push_back({&original_, true});
    if (original_.commit->id) events_.push_back({original_.number, true, Basis::kOriginal, true});
    follow_messages();
    std::vector<const Suspect*> compared;
    std::vector<history::DeltaKey> keys;
    for (const Suspect& suspect : suspects_) {
      if (passed_over[suspect.number] || is_known(suspect)) continue;
      compared.push_back(&suspect);
      keys.insert(keys.end(), suspect.changes.begin(), suspect.changes.end());
    }
    finder_.history_.repository().prefetch(history::blobs_of(keys));
    std::vector<std::optional<Event>> found(compared.size());
    parallel_for(compared.size(), [&](size_t i) { found[i] = compare_patch(*compared[i]); });
    for (size_t i = 0; i < found.size(); ++i) {
      if (found[i]) accept(*compared[i], found[i]->adds, found[i]->basis);
    }
    follow_messages();
    return std::move(events_);
  }

 private:
  struct Known {
    const Suspect* suspect;
    bool adds;
  };

  bool is_known(const Suspect& suspect) const {
    return std::ranges::count(events_, suspect.number, &Event::commit) > 0;
  }

  bool cites_its_cve(const Suspect& suspect) const {
    return std::ranges::find_first_of(suspect.markers.cves, original_.markers.cves) != suspect.markers.cves.end();
  }

  void accept(const Suspect& suspect, bool adds, Basis basis) {
    forms_.push_back({&suspect, adds});
    events_.push_back({suspect.number, adds, basis, basis <= Basis::kPatch || cites_its_cve(suspect)});
  }

  float likeness(const Suspect& suspect, bool adds) const {
    return finder_.patch_of(suspect)->likeness(adds ? patch_ : inverse_);
  }

  /// Markers chain, so each copy that is found is compared with all suspects in turn.
  void follow_messages() {
    for (; followed_ < forms_.size(); ++followed_) {
      for (const Known form = forms_[followed_]; const Suspect& suspect : suspects_) {
        if (!is_known(suspect)) compare_message(suspect, *form.suspect, form.adds);
      }
    }
  }

  void compare_message(const Suspect& suspect, const Suspect& form, bool adds) {
    if (form.is_among(suspect.markers.reverts)) return accept(suspect, !adds, Basis::kMarker);
    // A squash names several commits, and only those that make this change are copies of it.
    const bool is_named =
        suspect.is_among(form.markers.copies) && (form.markers.copies.size() == 1 || suspect.subject == form.subject ||
                                                  &form == &original_ || likeness(suspect, adds) >= kAlikePatch);
    if (is_named || form.is_among(suspect.markers.copies)) return accept(suspect, adds, Basis::kMarker);
    if (earlier_[suspect.number] || !suspect.has_authorship_of(form)) return;
    // The commits of one series often share an author and a date.
    if ((suspect.subject == form.subject && suspect.subject.size() >= kShortestSubject) ||
        likeness(suspect, adds) >= (suspect.shares_a_topic_with(form) ? kLoosePatch : kClosePatch))
      accept(suspect, adds, Basis::kAuthorship);
  }

  std::optional<Event> compare_patch(const Suspect& suspect) const {
    const std::shared_ptr<const change::Patch> patch = finder_.patch_of(suspect);
    const float forward = patch->likeness(patch_);
    const float backward = patch->likeness(inverse_);
    const auto event = [&](bool adds, float share) {
      return Event{suspect.number, adds, share >= kSamePatch ? Basis::kPatch : Basis::kSimilarity};
    };
    if (backward >= kClosePatch && backward > forward) return event(false, backward);
    const git::Commit& commit = *suspect.commit;
    const bool is_timely = std::min(distance_in_time(commit.author_time, *original_.commit),
                                    distance_in_time(commit.commit_time, *original_.commit)) <= kSameRound;
    // A stock subject, such as "Merge commit from fork", is shared by fixes that are far apart in time.
    const bool is_on_topic =
        cites_its_cve(suspect) ||
        (suspect.shares_a_topic_with(original_) && commit.commit_time >= original_.commit->author_time - kSameRound);
    const float least = is_on_topic                         ? kLoosePatch
                        : is_timely                         ? kAlikePatch
                        : patch_.weight() >= kTellingWeight ? kClosePatch
                                                            : kSamePatch;
    const bool squashes_it = patch_.weight() >= kHeavyWeight && commit.commit_time >= original_.commit->author_time &&
                             patch->share_of(patch_) >= kSamePatch;
    return forward >= least || squashes_it ? std::optional(event(true, forward)) : std::nullopt;
  }

  CopyFinder& finder_;
  const Suspect& original_;
  const BitSet& earlier_;
  change::Patch patch_;
  change::Patch inverse_ = patch_.inverse();
  std::vector<Suspect> suspects_;
  std::vector<Known> forms_;
  std::vector<Event> events_;
  size_t followed_ = 0;
};

std::vector<CopyFinder::Suspect> CopyFinder::read_suspects(const std::vector<CommitNumber>& numbers) {
  std::vector<git::ObjectId> ids(numbers.size());
  std::ranges::transform(numbers, ids.begin(), [&](CommitNumber number) { return ancestry_.graph().id(number); });
  std::vector<Suspect> read;
  read.reserve(ids.size());
  for (const git::CommitPtr& commit : history_.repository().commits(ids))
    read.push_back(
        {numbers[read.size()], commit, change::Markers(commit->message), commit->id.hex(), commit->subject()});
  return read;
}

/// The changes to the sites' files, or if there are none, to other code.
std::vector<history::DeltaKey> CopyFinder::code_changes(const history::Changes& changes) const {
  std::vector<history::DeltaKey> own;
  std::vector<history::DeltaKey> others;
  for (const git::Change& file : changes.files) {
    if (code_.has_path(file.path)) own.emplace_back(file);
    if (others.size() < kMostStrayFiles && lang::kind_of(file.path) == lang::FileKind::kSource)
      others.emplace_back(file);
  }
  return own.empty() ? others : own;
}

bool CopyFinder::changes_code(CommitNumber commit) {
  return code_.paths().empty() ||
         !code_changes(*history_.changes(*history_.repository().commit(ancestry_.graph().id(commit)))).empty();
}

/// The commits that change the sites' files and did not lead to the original, and those of about its age whose message
/// or authorship points to it, whatever files they change. Oldest first.
std::vector<CopyFinder::Suspect> CopyFinder::gather(const Suspect& original, const BitSet& earlier) {
  const history::CommitGraph& graph = ancestry_.graph();
  std::map<CommitNumber, std::vector<history::DeltaKey>> changes = code_.edits();
  const auto is_too_early = [&](CommitNumber commit) {
    return earlier[commit] || graph.time(commit) < original.commit->author_time - kLongestLead;
  };
  std::erase_if(changes, [&](const auto& entry) { return is_too_early(entry.first); });
  const auto add = [&](CommitNumber commit) {
    if (!changes.contains(commit))
      changes[commit] = code_changes(*history_.changes(*history_.repository().commit(graph.id(commit))));
  };
  for (const std::string& id : original.markers.copies) {
    if (const auto named = ancestry_.find(history_.repository().try_resolve(id).value_or(git::ObjectId()))) add(*named);
  }

  const BitSet later = ancestry_.descendants(original.number);
  std::vector<CommitNumber> numbers;
  for (CommitNumber commit = 0; commit < graph.size(); ++commit) {
    if (!later[commit] && !is_too_early(commit) && ancestry_.is_covered(commit) && graph.parents(commit).size() == 1)
      numbers.push_back(commit);
  }
  const auto distance = [&](CommitNumber commit) { return distance_in_time(graph.time(commit), *original.commit); };
  std::ranges::sort(numbers, [&](CommitNumber a, CommitNumber b) {
    return distance(a) != distance(b) ? distance(a) < distance(b) : ancestry_.comes_before(a, b);
  });
  numbers.resize(std::min(numbers.size(), kMostContemporaries));
  for (const Suspect& other : read_suspects(numbers)) {
    if (original.is_among(other.markers.copies) || other.has_authorship_of(original) ||
        other.shares_a_topic_with(original))
      add(other.number);
  }

  numbers.clear();
  for (const auto& entry : changes) numbers.push_back(entry.first);
  ancestry_.sort(numbers);
  std::vector<Suspect> suspects = read_suspects(numbers);
  for (Suspect& suspect : suspects) suspect.changes = std::move(changes[suspect.number]);
  return suspects;
}

std::shared_ptr<const change::Patch> CopyFinder::patch_of(const Suspect& suspect) {
  uint64_t key = 0;
  for (const history::DeltaKey& change : suspect.changes) key = hash_mix(key, change.hash());
  return patches_.get(key, [&] {
    change::Patch patch;
    patch.add(history_.deltas(suspect.changes));
    return patch;
  });
}

std::vector<Event> CopyFinder::find(const change::Part& part, const BitSet& passed_over) {
  const git::Commit& commit = *part.commit;
  const Suspect original{ancestry_.number(part.is_committed() ? commit.id : part.base()),
                         part.commit,
                         change::Markers(commit.message),
                         commit.id.hex(),
                         commit.subject(),
                         code_changes(*part.changes)};
  const BitSet earlier =
      code_.leading_to(part.base() ? std::vector{ancestry_.number(part.base())} : std::vector<CommitNumber>());
  return Search(*this, original, earlier).run(passed_over);
}

}  // namespace tracevic::releases
