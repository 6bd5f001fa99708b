#pragma once

#include <optional>
#include <string>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic {

/// One page that needs no other file and no network. The temporal graph is shown if `ranking` kept it.
std::string to_html(History& history, const Ranking& ranking, const std::optional<Releases>& releases);

}  // namespace tracevic
