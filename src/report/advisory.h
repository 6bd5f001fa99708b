#pragma once

#include <string>

#include "releases/releases.h"
#include "report/json.h"

namespace tracevic::report {

/// What an advisory says that history cannot.
struct Advisory {
  std::string id;   // If empty, a local id is made from the fix's.
  std::string url;  // Of the repository, free of credentials.
};

/// An OSV record with a GIT range for each span, and the affected tags as its versions.
Json to_osv(const rank::Ranking& ranking, const releases::Releases& releases, const Advisory& advisory);

/// The `affected` array of a CVE JSON 5 record.
Json to_cve(const releases::Releases& releases, const Advisory& advisory);

}  // namespace tracevic::report
