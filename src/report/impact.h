#pragma once

#include "report/findings.h"
#include "tracevic/impact.h"

namespace tracevic::report {

/// What the author of an advisory reads: the ranges of each release line, the unfixed branches and what is in doubt.
std::string to_text(const Impact& impact, bool explains, const Style& style);
/// The members that `affected` adds to the object of `find`: "affected", "unknown" and "releases".
Json to_json(const Impact& impact, bool explains);

/// Who named the inducing commit, in words.
std::string source_phrase(const Impact& impact);
/// Such as "2.4.0 to 2.6.1, fixed in 2.6.2".
std::string range_phrase(const Impact& impact, const Impact::Line& line, const Impact::Range& range,
                         const Style& style = {});
/// The tags that could not be decided, such as "1.0 to 1.1, nightly".
std::string unknown_phrase(const Impact& impact);
/// What a runner-up would change, such as "1.0 to 1.1 would be affected too".
std::string doubt_phrase(const Impact& impact, const Impact::Doubt& doubt);

}  // namespace tracevic::report
