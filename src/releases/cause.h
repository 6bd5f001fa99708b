#pragma once

// Chooses the commits that an answer takes as the inducing ones.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rank/ranking.h"
#include "releases/judge.h"

namespace tracevic::releases {

/// What the `Fixes:` trailers of a fix name.
struct Trailers {
  /// An id that names no commit here, as after a rebase, gives way to the one ancestor with the trailer's subject.
  Trailers(git::Repository& repository, const change::Fix& fix);

  struct Named {
    size_t part;
    std::string written;
    std::vector<git::ObjectId> commits;  // By its id and then by its subject.
  };
  std::vector<Named> all;
};

struct Cause {
  std::vector<git::CommitPtr> commits;
  Source source = Source::kGiven;
  const rank::Ranking* ranking = nullptr;  // If the ranker had a say.
  std::vector<float> chances;              // Then, for each commit, the probability that the flaw came in by then.
  float least_doubt = 1;                   // From this probability on, other vulnerable code is not cleared.
  std::vector<std::string> notes;
};

/// The `given` commits. Failing those, the trailers whose change the fix was made on; and if some part of the fix has
/// no usable trailer, the ranker's selection too, with an older commit where the flaw is likely to be that old.
/// `ancestry` must cover the given commits and the trailers. Throws Misuse if a given commit comes after the fix.
std::optional<Cause> choose_cause(git::Repository& repository, const history::Ancestry& ancestry, Judge& judge,
                                  const change::Fix& fix, std::span<const git::ObjectId> given,
                                  const Trailers& trailers, const std::function<const rank::Ranking&()>& rank);

}  // namespace tracevic::releases
