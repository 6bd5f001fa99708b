#pragma once

#include "report/releases_json.h"
#include "report/text.h"

namespace tracevic::report {

/// Who named the inducing commit, in words, with the ranker's probability if it did.
std::string source_phrase(const rank::Ranking& ranking, const releases::Releases& releases);
/// What a runner-up would change, such as "v1.0 to v1.1 would be affected too".
std::string doubt_phrase(const releases::Releases& releases, const releases::Doubt& doubt);

/// What the author of an advisory reads: the ranges of each release line, the unfixed branches and what is in doubt.
std::string to_text(const rank::Ranking& ranking, const releases::Releases& releases, Reasons reasons,
                    const Style& style);

}  // namespace tracevic::report
