#pragma once

#include <optional>
#include <string>

#include "history/history.h"
#include "rank/ranking.h"
#include "releases/releases.h"

namespace tracevic::report {

/// One page that needs no other file and no network. The temporal graph is shown if `ranking` kept it.
std::string to_html(history::History& history, const rank::Ranking& ranking,
                    const std::optional<releases::Releases>& releases);

}  // namespace tracevic::report
