#pragma once

#include <functional>
#include <vector>

#include "history/ancestry.h"
#include "releases/event.h"

namespace tracevic::releases {

/// Where history says that a change is: in the descendants of each event that adds it, up to any event among those
/// descendants that takes it out. So a revert on one branch does not undo another branch's copy when the two merge.
class Presence {
 public:
  Presence(const history::Ancestry& ancestry, const std::vector<Event>& events);

  void add(const Event& event);
  void remove_if(const std::function<bool(const Event&)>& is_wrong);

  const BitSet& commits() const { return holding_; }
  bool holds(history::CommitNumber commit) const { return holding_[commit]; }
  /// Whether the commit or any ancestor held the change.
  bool ever_held(history::CommitNumber commit) const { return reached_[commit]; }
  /// The event that explains why a commit holds the change, or no longer does; null if it never did.
  const Event* cause(history::CommitNumber commit) const;
  /// Those that have an effect, oldest first.
  std::vector<Event> events() const;

 private:
  struct Entry {
    Event event;
    BitSet descendants;
    BitSet effect;  // The commits where it is in force.
  };

  void insert(const Event& event);
  void update();

  const history::Ancestry* ancestry_;
  std::vector<Entry> entries_;  // Oldest first.
  BitSet holding_, reached_;
};

}  // namespace tracevic::releases
