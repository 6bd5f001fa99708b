#pragma once

#include "report/findings.h"
#include "tracevic/impact.h"

namespace tracevic::report {

/// What the author of an advisory reads: the ranges of each release line, the unfixed branches and what is in doubt.
std::string to_text(const Impact& impact, bool explains, const Style& style);
/// The members that `affected` adds to the object of `find`: "affected" and "releases".
Json to_json(const Impact& impact, bool explains);
/// An OSV record with a GIT range for each span, and the affected tags as its versions.
Json to_osv(const Impact& impact, const std::string& id, const std::string& url);
/// The `affected` array of a CVE JSON 5 record.
Json to_cve(const Impact& impact, const std::string& url);

/// Who named the inducing commit, in words.
std::string source_phrase(const Impact& impact);
/// What a runner-up would change, such as "v1.0 to v1.1 would be affected too".
std::string doubt_phrase(const Impact& impact, const Impact::Doubt& doubt);

}  // namespace tracevic::report
