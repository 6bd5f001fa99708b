#include "dossier/sites.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "dossier/diffs.h"

namespace tracevic::dossier {
namespace {

constexpr size_t kMostSites = 4, kMostOperands = 3;
constexpr size_t kLongestLine = 110;

Dossier::Site show(const flaw::Site& site) {
  Dossier::Site shown{site.path, site.operation.number, site.function,
                      std::string(flaw::kRepairKindNames[static_cast<size_t>(site.kind)]),
                      clipped(trim(site.operation.text), kLongestLine)};
  for (const flaw::Operand& operand : site.operands) {
    if (operand.definitions.empty() || shown.operands.size() == kMostOperands) continue;
    const flaw::SourceLine& line = operand.definitions.front();
    shown.operands.push_back(
        clipped(fmt::format("{}, line {}: {}", operand.name, line.number, trim(line.text)), kLongestLine));
  }
  return shown;
}

}  // namespace

Sites::Sites(git::Repository& repository, const flaw::Flaw& flaw, const evidence::Evidence& evidence)
    : repository_(repository),
      sites_(std::span(flaw.sites).first(std::min(kMostSites, flaw.sites.size()))),
      cut_(flaw.sites.size() - sites_.size()) {
  std::ranges::transform(sites_, std::back_inserter(shown_), &show);
  for (const change::Frame& frame : evidence.fix.change.frames) {
    const auto line = std::ranges::find_if(evidence.lines, [&](const evidence::TracedLine& it) {
      return it.line == frame.line && it.file->source.path() == frame.path;
    });
    if (line == evidence.lines.end()) continue;
    const lang::Definition* around = line->file->source.definition_at(frame.line);
    shown_.push_back({frame.path, frame.line + 1, around != nullptr ? around->name : "", "frame",
                      clipped(trim(line->text().text()), kLongestLine)});
  }
}

std::vector<Dossier::States> Sites::states_at(const git::ObjectId& commit) const {
  std::map<git::ObjectId, flaw::Text> texts;
  // A site's code may be in any of the files that ever held it, and the worst copy counts.
  const auto state_in = [&](const flaw::Site& site, const git::ObjectId& revision) {
    flaw::State state = flaw::State::kAbsent;
    for (const std::string& path : revision ? site.paths : std::vector<std::string>()) {
      const git::ObjectId blob = repository_.file(revision, path);
      if (!blob) continue;
      const git::BlobPtr text = repository_.blob(blob);
      state = std::max(state, text ? flaw::state_of(site, texts.try_emplace(blob, text, path).first->second).state
                                   : flaw::State::kUnknown);
    }
    return std::string(flaw::kStateNames[static_cast<size_t>(state)]);
  };
  std::vector<Dossier::States> states;
  states.reserve(sites_.size());
  const git::ObjectId parent = repository_.commit(commit)->first_parent();
  for (const flaw::Site& site : sites_)
    states.push_back({states.size(), state_in(site, parent), state_in(site, commit)});
  return states;
}

}  // namespace tracevic::dossier
