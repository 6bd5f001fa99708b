#include "bisect/bisect.h"

#include <fmt/core.h>

#include "api/state.h"
#include "base/hash.h"
#include "dossier/dossier.h"
#include "report/findings.h"

namespace tracevic {
namespace {

constexpr size_t kMostSuspects = 20;

Findings bisect_fix(Investigation::State& open, const BisectOptions& given) {
  const Analyzer::State& analyzer = *open.analyzer;
  if (given.command.empty()) throw InvalidRequest("no command was given", "put it after `--`");
  if (given.scratch.empty() && analyzer.settings.cache_dir.empty())
    throw InvalidRequest("there is no cache folder for the scratch copy", "name a folder with --scratch");
  bisect::Options options{{given.command, analyzer.settings.environment}, given.scratch, !given.scratch.empty()};
  git::Repository& repository = open.history->repository();
  if (given.scratch.empty()) {
    const uint64_t name = hash_mix(hash_text(repository.common_dir().string()), change::digest_of(open.fix));
    options.folder = analyzer.settings.cache_dir / "bisect" / fmt::format("{:016x}", name);
  }
  options.most_untestable = given.most_untestable;
  options.command.while_waiting = [&] { analyzer.stop_if_cancelled(); };
  options.say = [&](std::string_view message) { analyzer.warn(message); };

  Findings found = api::to_findings(open.unreviewed());
  analyzer.progress("command", 0, 1);
  bisect::Outcome outcome = bisect::run(*open.history, open.unreviewed(), options);
  analyzer.progress("command", 1, 1);
  found.selected = {outcome.suspects.front().hex()};
  found.notes.insert(found.notes.end(), outcome.notes.begin(), outcome.notes.end());
  found.bisection = {outcome.runs, outcome.is_confirmed, {}, outcome.suspects.size()};
  outcome.suspects.resize(std::min(outcome.suspects.size(), kMostSuspects));
  found.bisection->suspects = api::each(repository.commits(outcome.suspects), &dossier::to_commit);
  return found;
}

}  // namespace

Findings Investigation::bisect(const BisectOptions& options) const {
  return state_->analyzer->guarded([&] { return bisect_fix(*state_, options); });
}

std::string Investigation::bisect_as(std::string_view format, const BisectOptions& options) const {
  api::check_choice("format", format, {"text", "json"});
  const Findings found = bisect(options);
  return format == "json" ? report::to_document(report::to_json(found)) : report::to_text(found, {options.colour});
}

}  // namespace tracevic
