#pragma once

#include "model/matrix.h"

namespace tracevic::model {

/// For each position a row of sines and cosines, whose frequency halves from pair to pair.
Matrix encode_positions(const Index& positions, int width);

}  // namespace tracevic::model
