#pragma once

#include <span>

#include "model/example.h"
#include "rank/session.h"

namespace tracevic {

/// What the network would see of a fix, with the known answer attached afterwards.
Example make_example(Session& session, History& history, std::span<const ObjectId> parts,
                     std::span<const ObjectId> inducing);

}  // namespace tracevic
