#include "releases/merges.h"

#include <algorithm>
#include <set>

namespace tracevic::releases {
namespace {

/// Whether this is a merge that brings the change into the line of its first parent.
bool merges_in(const history::Ancestry& ancestry, const Trail& trail, history::CommitNumber commit) {
  const std::span<const history::CommitNumber> parents = ancestry.graph().parents(commit);
  return parents.size() > 1 && ancestry.is_covered(commit) && trail.presence.holds(commit) &&
         !trail.presence.holds(parents.front());
}

bool leaves_files_alone(const history::Ancestry& ancestry, const Trail& trail, history::CommitNumber merge) {
  return trail.probe->has_same_files(merge, ancestry.graph().parents(merge).front());
}

}  // namespace

void stop_at_empty_merges(const history::Ancestry& ancestry, Trail& trail) {
  for (history::CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
    const std::span<const history::CommitNumber> parents = ancestry.graph().parents(commit);
    if (parents.size() < 2 || !ancestry.is_covered(commit)) continue;
    const bool held = trail.presence.holds(parents.front());
    if (held != trail.presence.holds(commit) && leaves_files_alone(ancestry, trail, commit) &&
        (held || trail.probe->read(commit).lacks_change()))
      trail.presence.add({commit, held, Basis::kCode});
  }
}

void disown_earlier(const history::Ancestry& ancestry, Trail& trail) {
  const std::vector<history::CommitNumber> base = base_of(ancestry, trail);
  while (!base.empty() && trail.presence.holds(base.front())) {
    history::CommitNumber entry = base.front();
    std::span<const history::CommitNumber> parents = ancestry.graph().parents(entry);
    while (!parents.empty() && trail.presence.holds(parents.front())) {
      entry = parents.front();
      parents = ancestry.graph().parents(entry);
    }
    if (parents.size() > 1) {
      trail.presence.add({entry, false, Basis::kCode});
    } else {
      trail.presence.remove_if([&](const Event& event) { return event.commit == entry; });
    }
  }
}

void require_whole_merge(const history::Ancestry& ancestry, const history::PathAtlas& atlas, Trail& part,
                         std::span<const Trail> flaws) {
  if (part.probe->subject().commit->parents.size() < 2) return;
  const BitSet brought = ancestry.brought_by(number_of(ancestry, part));
  std::set<history::CommitNumber> edits;
  for (const std::string& path : part.probe->subject().paths()) {
    for (const history::PathAtlas::Edit& edit : atlas.edits(path)) {
      if (brought[edit.commit]) edits.insert(edit.commit);
    }
  }
  if (edits.size() < 2) return;
  std::vector<history::CommitNumber> inducing;
  for (const Trail& flaw : flaws) inducing.push_back(number_of(ancestry, flaw));
  part.probe->require_sites_of(ancestry, inducing);
  part.presence.remove_if([&](const Event& event) {
    return event.adds && event.basis != Basis::kOriginal && part.probe->read(event.commit).lacks_change();
  });
}

BitSet before_fix(const history::Ancestry& ancestry, std::span<const Trail> fix) {
  BitSet commits(ancestry.graph().size());
  for (const Trail& part : fix) {
    commits.add(number_of(ancestry, part));
    for (const Event& event : part.presence.events()) {
      if (event.adds) commits.add(event.commit);
    }
    for (history::CommitNumber commit = 0; commit < ancestry.graph().size(); ++commit) {
      if (merges_in(ancestry, part, commit) && !leaves_files_alone(ancestry, part, commit)) commits.add(commit);
    }
  }
  return ancestry.ancestors(std::move(commits));
}

}  // namespace tracevic::releases
