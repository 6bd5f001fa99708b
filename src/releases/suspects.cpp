#include "releases/suspects.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace tracevic::releases {
namespace {

constexpr size_t kTellingSubject = 20;
constexpr size_t kMostContemporaries = 2000;
constexpr size_t kMostStrayFiles = 12;
constexpr size_t kDeltasAtOnce = 32;

/// "Fix issue 12" is not in "Fix issue 123".
bool holds_phrase(std::string_view whole, std::string_view part) {
  const size_t at = part.size() < kTellingSubject ? std::string_view::npos : whole.find(part);
  if (at == std::string_view::npos) return false;
  whole.remove_prefix(at + part.size());
  return whole.empty() || std::isalnum(static_cast<unsigned char>(whole.front())) == 0;
}

std::vector<Suspect> read_suspects(history::History& history, const history::Ancestry& ancestry,
                                   const std::vector<history::CommitNumber>& numbers) {
  std::vector<git::ObjectId> ids(numbers.size());
  std::ranges::transform(numbers, ids.begin(),
                         [&](history::CommitNumber number) { return ancestry.graph().id(number); });
  std::vector<Suspect> read;
  for (const git::CommitPtr& commit : history.repository().commits(ids))
    read.push_back(
        {numbers[read.size()], commit, change::Markers(commit->message), commit->id.hex(), commit->subject()});
  return read;
}

/// The commits of other branches that were made closest in time. A copy among them may be in a file that no line or
/// rename leads to.
std::vector<history::CommitNumber> contemporaries(const history::Ancestry& ancestry, const Probe& probe) {
  const history::CommitGraph& graph = ancestry.graph();
  const git::Commit& original = *probe.subject().commit;
  const BitSet later = ancestry.descendants(ancestry.number(original.id));
  std::vector<history::CommitNumber> found;
  for (history::CommitNumber commit = 0; commit < graph.size(); ++commit) {
    if (probe.subject().may_be_copied_at(graph.time(commit)) && !probe.earlier()[commit] && !later[commit] &&
        ancestry.is_covered(commit) && graph.parents(commit).size() == 1)
      found.push_back(commit);
  }
  const auto distance = [&](history::CommitNumber commit) { return distance_in_time(graph.time(commit), original); };
  std::ranges::sort(found, [&](history::CommitNumber a, history::CommitNumber b) {
    return distance(a) != distance(b) ? distance(a) < distance(b) : ancestry.comes_before(a, b);
  });
  found.resize(std::min(found.size(), kMostContemporaries));
  return found;
}

std::vector<history::DeltaKey> source_changes(history::History& history, const git::Commit& commit) {
  std::vector<history::DeltaKey> keys;
  for (const history::ChangesPtr changes = history.changes(commit); const git::Change& change : changes->files) {
    if (keys.size() < kMostStrayFiles && lang::language_for(change.path).is_known()) keys.emplace_back(change);
  }
  return keys;
}

/// Holds only a few deltas at a time, since a large file's history may not fit in memory.
void measure(history::History& history, std::vector<Suspect>& suspects) {
  std::vector<history::DeltaKey> keys;
  std::vector<Suspect*> owners;
  for (Suspect& suspect : suspects) {
    keys.insert(keys.end(), suspect.changes.begin(), suspect.changes.end());
    owners.resize(keys.size(), &suspect);
  }
  history.repository().prefetch(history::blobs_of(keys));
  for (size_t first = 0; first < keys.size(); first += kDeltasAtOnce) {
    const std::span<const history::DeltaKey> some =
        std::span(keys).subspan(first, std::min(kDeltasAtOnce, keys.size() - first));
    for (size_t i = first; const history::DeltaPtr& delta : history.deltas(some))
      owners[i++]->bytes += delta->added_text().size() + delta->removed_text().size();
  }
}

}  // namespace

bool Suspect::is_among(const std::vector<std::string>& ids) const {
  return std::ranges::any_of(ids, [&](const std::string& other) {
    return change::ids_agree(other, id) ||
           (markers.copies.size() == 1 && change::ids_agree(other, markers.copies.front()));
  });
}

bool Suspect::has_authorship_of(const Suspect& other) const {
  return commit->author_time == other.commit->author_time &&
         (commit->author_email == other.commit->author_email || commit->author_name == other.commit->author_name);
}

bool Suspect::shares_a_topic_with(const Suspect& other) const {
  return holds_phrase(subject, other.subject) || holds_phrase(other.subject, subject) ||
         std::ranges::find_first_of(markers.cves, other.markers.cves) != markers.cves.end();
}

int64_t distance_in_time(int64_t time, const git::Commit& commit) {
  return std::min(std::abs(time - commit.author_time), std::abs(time - commit.commit_time));
}

std::vector<Suspect> gather_suspects(history::History& history, const history::Ancestry& ancestry,
                                     const history::PathAtlas& atlas, const Probe& probe) {
  std::map<history::CommitNumber, std::vector<history::DeltaKey>> changes;
  for (const std::string& path : probe.subject().paths()) {
    for (const history::PathAtlas::Edit& edit : atlas.edits(path)) changes[edit.commit].push_back(edit.key);
  }
  const Suspect original = read_suspects(history, ancestry, {ancestry.number(probe.subject().commit->id)}).front();
  changes[original.number].clear();
  for (const Subject::File& file : probe.subject().files) changes[original.number].emplace_back(file.change);
  // The commit that the subject was picked from may keep the code anywhere.
  for (const std::string& id : original.markers.copies) {
    if (const auto named = ancestry.find(history.repository().try_resolve(id).value_or(git::ObjectId())))
      changes[*named];
  }
  for (const Suspect& other : read_suspects(history, ancestry, contemporaries(ancestry, probe))) {
    const bool points_to_it = original.is_among(other.markers.copies) || other.has_authorship_of(original) ||
                              other.shares_a_topic_with(original);
    if (points_to_it && changes[other.number].empty()) changes[other.number] = source_changes(history, *other.commit);
  }

  std::vector<history::CommitNumber> numbers;
  numbers.reserve(changes.size());
  for (const auto& entry : changes) numbers.push_back(entry.first);
  ancestry.sort(numbers);
  std::vector<Suspect> suspects = read_suspects(history, ancestry, numbers);
  for (Suspect& suspect : suspects) suspect.changes = std::move(changes[suspect.number]);
  measure(history, suspects);
  return suspects;
}

}  // namespace tracevic::releases
