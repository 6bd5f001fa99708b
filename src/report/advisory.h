#pragma once

#include <string>

#include "releases/releases.h"
#include "report/json.h"

namespace tracevic {

/// What an advisory says that history cannot.
struct Advisory {
  std::string id;   // If empty, a local id is made from the fix's.
  std::string url;  // Of the repository, free of credentials.
};

/// An OSV record with a GIT range for each span, and the affected tags as its versions.
Json to_osv(const Ranking& ranking, const Releases& releases, const Advisory& advisory);

/// The `affected` array of a CVE JSON 5 record.
Json to_cve(const Releases& releases, const Advisory& advisory);

}  // namespace tracevic
