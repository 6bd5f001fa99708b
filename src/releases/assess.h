#pragma once

#include <functional>
#include <span>

#include "releases/affected.h"

namespace tracevic {

struct Assessment {
  Ranking ranking;  // Nothing is ranked in it unless the ranker was needed.
  Releases releases;
};

/// From a fix to its releases. `rank` is called only if no commit is `given` and no trailer names one. Throws Error if
/// it names none either.
Assessment assess(History& history, std::span<const ObjectId> parts, std::span<const ObjectId> given,
                  const std::function<Ranking()>& rank);

}  // namespace tracevic
