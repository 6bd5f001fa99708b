#pragma once

// OSV and CVE records. Each has the flaw twice: as git ranges, and as ranges of versions. What only the user can know
// is a marked gap, and how sure the record is stands in a member of its own, named for tracevic.

#include "report/json.h"
#include "tracevic/impact.h"

namespace tracevic::report {

/// In each, `options.url` must be the address to name.
Json to_osv(const Impact& impact, const ImpactOptions& options);
/// The `affected` array of a CVE JSON 5 record: the git ranges, then the versions of each package.
Json to_cve(const Impact& impact, const ImpactOptions& options);
Json to_cve_record(const Impact& impact, const ImpactOptions& options);

/// What the user has yet to fill in, each with the option that does it. `format` is "osv", "cve" or "cve-record".
std::vector<std::string> gaps_in(std::string_view format, const Impact& impact, const ImpactOptions& options);

/// Throws Error unless each member that an update reads or writes has its type. The next two functions rely on that.
void check_updatable(const Json& record, const std::string& name);

/// The packages ("ECOSYSTEM:NAME") and the repositories that an OSV or CVE record names.
struct Subjects {
  std::vector<std::string> packages, repositories;
};
Subjects subjects_of(const Json& record);

/// Replaces the ranges that an OSV or CVE record has for this repository and its packages, and keeps all else. Returns
/// a line for each thing that it took out ("- ") or put in ("+ ").
std::vector<std::string> update_ranges(Json& record, const Impact& impact, const ImpactOptions& options);

}  // namespace tracevic::report
