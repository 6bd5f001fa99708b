#include "releases/presence.h"

#include <algorithm>

namespace tracevic::releases {

Presence::Presence(const history::Ancestry& ancestry, const std::vector<Event>& events) : ancestry_(&ancestry) {
  for (const Event& event : events) insert(event);
  update();
}

void Presence::insert(const Event& event) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.event.commit == event.commit; });
  const auto is_later = [&](const Entry& entry) { return ancestry_->comes_before(event.commit, entry.event.commit); };
  entries_.insert(std::ranges::find_if(entries_, is_later), {event, ancestry_->descendants(event.commit)});
}

void Presence::add(const Event& event) {
  insert(event);
  update();
}

void Presence::remove_if(const std::function<bool(const Event&)>& is_wrong) {
  if (std::erase_if(entries_, [&](const Entry& entry) { return is_wrong(entry.event); }) > 0) update();
}

void Presence::update() {
  holding_ = reached_ = BitSet(ancestry_->graph().size());
  for (Entry& entry : entries_) entry.effect = entry.event.adds ? entry.descendants : holding_;
  for (Entry& adding : entries_) {
    if (!adding.event.adds) continue;
    for (Entry& undoing : entries_) {
      if (undoing.event.adds || !adding.descendants[undoing.event.commit]) continue;
      adding.effect.remove(undoing.descendants);
      undoing.effect = undoing.descendants;
    }
    holding_.add(adding.effect);
    reached_.add(adding.descendants);
  }
}

const Event* Presence::cause(history::CommitNumber commit) const {
  const Event* found = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.event.adds != holds(commit) || !entry.effect[commit]) continue;
    // The first copy that came in, or the last revert.
    if (found == nullptr || !entry.event.adds || entry.event.basis == Basis::kOriginal) found = &entry.event;
  }
  return found;
}

std::vector<Event> Presence::events() const {
  std::vector<Event> effective;
  for (const Entry& entry : entries_) {
    if (cause(entry.event.commit) == &entry.event) effective.push_back(entry.event);
  }
  return effective;
}

}  // namespace tracevic::releases
