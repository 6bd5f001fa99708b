#pragma once

// The means to hold one change's history against the code.

#include <functional>
#include <span>

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic {

/// One change: where it is, and the means to see it in code.
struct Trail {
  Probe* probe;
  Presence presence;
  std::vector<CommitNumber> checked;       // The refs' commits whose code was read.
  bool is_sampled = false;                 // Those are only some of the ones that matter.
  std::vector<CommitNumber> replacements;  // They took its code out, and are trusted to have put another form in.
};

using Test = std::function<bool(CommitNumber)>;

/// One way in which code can contradict history.
struct Check {
  Test contradicts;
  /// Given the commit where that starts, records an event and returns true, or returns false to let history stand.
  Test settle;
};

CommitNumber number_of(const Ancestry& ancestry, const Trail& trail);

/// The commit that a change was made on, if it has one.
std::vector<CommitNumber> base_of(const Ancestry& ancestry, const Trail& part);

bool has_any_part(std::span<const Trail> fix, CommitNumber commit);

bool any_parent(const Ancestry& ancestry, CommitNumber commit, const Test& test);

/// An ancestor of `commit` that passes `test` while none of its parents does. `commit` must pass.
CommitNumber find_turn(const CommitGraph& graph, CommitNumber commit, const Test& test);

/// Reads the code at the refs that pass, newest version first, which suits the way that git packs their files.
void read_tips(const Ancestry& ancestry, Trail& trail, size_t most_bytes, const Test& test);

/// Runs the checks where the trail's code was read and at `also`, oldest first, so that one event serves all that
/// follow it.
void run_checks(const Ancestry& ancestry, const Trail& trail, std::vector<CommitNumber> also,
                const std::vector<Check>& checks);

bool record(Trail& trail, bool is_sure, const Event& event);

}  // namespace tracevic
