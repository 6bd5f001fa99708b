#pragma once

#include <map>

#include "tracevic/dossier.h"
#include "tracevic/impact.h"

namespace tracevic::report {

struct Page {
  Findings findings;
  Dossier dossier;
  std::vector<Subgraph> graph;
  std::optional<Impact> impact;           // As `affected` gives it.
  std::map<std::string, Impact> impacts;  // For each candidate, if it alone were the inducing commit.
  std::string repository_url;             // May be empty.
};

/// One page that needs no other file and no network.
std::string to_html(const Page& page);

}  // namespace tracevic::report
