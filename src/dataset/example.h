#pragma once

#include <span>

#include "change/fix.h"
#include "history/session.h"
#include "model/example.h"
#include "model/model.h"

namespace tracevic::dataset {

/// What the network would see of a fix, with the known answer attached afterwards. With `all_candidates`, what
/// the shortlist would be chosen from.
model::Example make_example(history::Session& session, history::History& history, const change::Fix& fix,
                            std::span<const git::ObjectId> inducing, model::Kind kind, bool all_candidates);

}  // namespace tracevic::dataset
