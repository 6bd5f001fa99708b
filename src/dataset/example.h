#pragma once

#include <span>

#include "change/fix.h"
#include "history/session.h"
#include "model/example.h"

namespace tracevic::dataset {

/// What the network would see of a fix, with the known answer attached afterwards.
model::Example make_example(history::Session& session, history::History& history, const change::Fix& fix,
                            std::span<const git::ObjectId> inducing);

}  // namespace tracevic::dataset
