#pragma once

#include "releases/releases.h"
#include "report/json.h"

namespace tracevic::report {

enum class Reasons { kOmitted, kListed };

Json to_json(const releases::Doubt& doubt);

/// The members that `affected` adds to the object of `find`: "affected" and "releases".
Json to_json(const releases::Releases& releases, Reasons reasons);

}  // namespace tracevic::report
