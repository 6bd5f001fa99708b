#pragma once

#include "graph/evidence.h"
#include "model/model.h"

namespace tracevic {

/// Holds the network's probabilities to the definition of an inducing commit, in the plain situations that training
/// shows too seldom to teach: a fix that puts back just what one commit took out; a fix that guards one commit's line
/// in a short history; and, for a vulnerability, a commit that only moved, copied or restored the flawed code.
void apply_definition(const Evidence& evidence, Kind kind, Scores& scores);

}  // namespace tracevic
