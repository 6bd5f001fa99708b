#include "dossier/dossier.h"

#include "api/state.h"
#include "report/html.h"

namespace tracevic {
namespace {

Dossier dossier_of(Investigation::State& open) {
  Dossier made = dossier::assemble(*open.history, open.ranking(), open.findings());
  made.impact = api::impact_of(open, {});
  return made;
}

}  // namespace

std::string api::page_of(Investigation::State& open) {
  return report::to_html(dossier_of(open), graph_of(open.ranking()));
}

Dossier Investigation::dossier() const {
  return state_->analyzer->guarded([&] { return dossier_of(*state_); });
}

}  // namespace tracevic
