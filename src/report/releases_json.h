#pragma once

#include "releases/releases.h"
#include "report/json.h"

namespace tracevic {

enum class Reasons { kOmitted, kListed };

Json to_json(const Doubt& doubt);

/// The members that `affected` adds to the object of `find`: "affected" and "releases".
Json to_json(const Releases& releases, Reasons reasons);

}  // namespace tracevic
