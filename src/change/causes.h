#pragma once

// Projects that write no `Fixes:` trailers name the cause of a bug in a sentence: "This is a regression from 1a2b3c4",
// "Introduced by I8473b959", "Bug in #1234".

#include <string>
#include <string_view>
#include <vector>

namespace tracevic::change {

struct Cause {
  enum class Kind { kCommit, kChangeId, kPullRequest };

  Kind kind;
  std::string name;  // In lower case: the start of a commit id or of a Change-Id, or a pull request's number.

  auto operator<=>(const Cause&) const = default;
};

/// What a message's sentences blame, in order. What they only mention is left out.
std::vector<Cause> causes_in(std::string_view message);

/// What later messages may call the commit with this message: its Change-Id, and the pull request that it landed.
std::vector<Cause> names_of_commit(std::string_view message);

/// The length of the Change-Id or the pull request's number, as in `#12` or `PR 12`, that `text` starts with; else 0.
size_t reference_size(std::string_view text);

}  // namespace tracevic::change
