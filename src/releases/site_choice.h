#pragma once

#include "git/line_diff.h"
#include "releases/site.h"

namespace tracevic {

/// A few sites that stand for one file's change. If `focus` has lines of `after`, only the sites that hold one count.
std::vector<Site> find_sites(const Code& before, const Code& after, const std::vector<Hunk>& hunks,
                             const std::vector<int>& focus);

}  // namespace tracevic
