#pragma once

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic::releases {

/// The probe's commit with its backports, its upstream originals and the reverts of any of them.
Presence find_forms(history::History& history, const history::Ancestry& ancestry, const history::PathAtlas& atlas,
                    Digests& digests, Probe& probe);

}  // namespace tracevic::releases
