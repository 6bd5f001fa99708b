#pragma once

#include "releases/presence.h"
#include "releases/probe.h"

namespace tracevic {

/// The probe's commit with its backports, its upstream originals and the reverts of any of them. The candidates are
/// the commits on any tag or branch that change one of the subject's paths, and those of about its age on other
/// branches whose message or authorship points to it.
Presence find_forms(History& history, const Ancestry& ancestry, PathAtlas& atlas, Probe& probe);

}  // namespace tracevic
