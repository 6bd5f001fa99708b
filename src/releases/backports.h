#pragma once

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic {

/// The probe's commit with its backports, its upstream originals and the reverts of any of them.
Presence find_forms(History& history, const Ancestry& ancestry, const PathAtlas& atlas, Digests& digests, Probe& probe);

}  // namespace tracevic
