#pragma once

// The means to hold one change's history against the code.

#include <functional>
#include <span>

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic::releases {

/// One change: where it is, and the means to see it in code.
struct Trail {
  Probe* probe;
  Presence presence;
  std::vector<history::CommitNumber> checked;  // The refs' commits whose code was read.
  bool is_sampled = false;                     // Those are only some of the ones that matter.
  std::vector<history::CommitNumber>
      replacements;  // They took its code out, and are trusted to have put another form in.
};

using Test = std::function<bool(history::CommitNumber)>;

/// One way in which code can contradict history.
struct Check {
  Test contradicts;
  /// Given the commit where that starts, records an event and returns true, or returns false to let history stand.
  Test settle;
};

history::CommitNumber number_of(const history::Ancestry& ancestry, const Trail& trail);

/// The commit that a change was made on, if it has one.
std::vector<history::CommitNumber> base_of(const history::Ancestry& ancestry, const Trail& part);

bool has_any_part(std::span<const Trail> fix, history::CommitNumber commit);

bool any_parent(const history::Ancestry& ancestry, history::CommitNumber commit, const Test& test);

/// An ancestor of `commit` that passes `test` while none of its parents does. `commit` must pass.
history::CommitNumber find_turn(const history::CommitGraph& graph, history::CommitNumber commit, const Test& test);

/// Reads the code at the refs that pass, newest version first, which suits the way that git packs their files.
void read_tips(const history::Ancestry& ancestry, Trail& trail, size_t most_bytes, const Test& test);

/// Runs the checks where the trail's code was read and at `also`, oldest first, so that one event serves all that
/// follow it.
void run_checks(const history::Ancestry& ancestry, const Trail& trail, std::vector<history::CommitNumber> also,
                const std::vector<Check>& checks);

bool record(Trail& trail, bool is_sure, const Event& event);

}  // namespace tracevic::releases
