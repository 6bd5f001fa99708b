// The flaw of an open fix, and whether a tree has it.

#include "api/check.h"

#include "dossier/dossier.h"
#include "report/check.h"

namespace tracevic {
namespace {

std::vector<TreeCheck::Line> to_lines(const std::vector<flaw::SourceLine>& lines) {
  return api::each(lines, [](const flaw::SourceLine& line) { return TreeCheck::Line{line.number, line.text}; });
}

std::string name_of(flaw::State state) {
  return std::string(flaw::kStateNames[static_cast<size_t>(state)]);
}

}  // namespace

const flaw::Flaw& Investigation::State::flaw() {
  const std::lock_guard lock(flaw_mutex);
  if (!known_flaw) known_flaw = flaw::read_flaw(*history, analyzer->session.parses(), fix);
  return *known_flaw;
}

TreeCheck api::to_check(Investigation::State& open, const flaw::Flaw& flaw, flaw::TreeReport report) {
  flaw::drop_twins(open.history->repository(), flaw, report);
  const auto to_site = [&](const flaw::Copy& copy) {
    const flaw::Site& site = flaw.sites[copy.site];
    const flaw::Finding& found = copy.finding;
    return TreeCheck::Site{copy.path,
                           found.line,
                           name_of(found.state),
                           found.function,
                           to_lines(found.lines),
                           site.path,
                           site.function,
                           std::string(flaw::kRepairKindNames[static_cast<size_t>(site.kind)]),
                           to_lines(site.removed),
                           to_lines(site.added)};
  };
  return {each(open.fix.commits(), &dossier::to_commit), name_of(report.state()), each(report.copies, to_site),
          std::move(report.notes)};
}

TreeCheck Investigation::check(const std::filesystem::path& tree) const {
  return state_->analyzer->guarded([&] {
    const flaw::Flaw& flaw = state_->flaw();
    state_->analyzer->progress("tree", 0, 1);
    flaw::TreeReport report = std::move(flaw::check_tree({&flaw, 1}, tree).front());
    state_->analyzer->progress("tree", 1, 1);
    return api::to_check(*state_, flaw, std::move(report));
  });
}

std::string v1::check_as(const TreeCheck& check, std::string_view format, bool colour) {
  api::check_choice("format", format, {"text", "json", "sarif"});
  if (format == "text") return report::to_text(check, {colour});
  return report::to_document(format == "json" ? report::to_json(check) : report::to_sarif(check));
}

}  // namespace tracevic
