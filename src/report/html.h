#pragma once

#include "tracevic/dossier.h"

namespace tracevic::report {

/// One page that needs no other file and no network.
std::string to_html(const Dossier& dossier, const std::vector<Subgraph>& graph);

}  // namespace tracevic::report
