#pragma once

#include "report/releases_json.h"
#include "report/text.h"

namespace tracevic {

/// Who named the inducing commit, in words, with the ranker's probability if it did.
std::string source_phrase(const Ranking& ranking, const Releases& releases);
/// What a runner-up would change, such as "v1.0 to v1.1 would be affected too".
std::string doubt_phrase(const Releases& releases, const Doubt& doubt);

/// What the author of an advisory reads: the ranges of each release line, the unfixed branches and what is in doubt.
std::string to_text(const Ranking& ranking, const Releases& releases, Reasons reasons, const Style& style);

}  // namespace tracevic
